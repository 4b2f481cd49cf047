# One server, with Prometheus and Grafana. All ports are published on loopback alone.
name: graphkiln

services:
  graphkiln:
    image: graphkiln
    build:
      context: ..
      target: cpu
    environment:
      GRAPHKILN_TOKEN: ${GRAPHKILN_TOKEN:?set it to a secret, such as the output of openssl rand -hex 32}
    ports:
      - 127.0.0.1:50051:50051
    volumes:
      - store:/store
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than the server's --grace, in which jobs save their snapshots.
    stop_grace_period: 20s
    restart: unless-stopped

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: docker.io/grafana/grafana:12.3.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it to a password for Grafana's user admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/graphkiln.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/graphkiln.yaml:ro
      - ./grafana/graphkiln.json:/etc/grafana/dashboards/graphkiln.json:ro
      - grafana:/var/lib/grafana
    restart: unless-stopped

volumes:
  store:
  prometheus:
  grafana:
