# For Compose.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: graphkiln
    static_configs:
      - targets: ["graphkiln:9464"]
