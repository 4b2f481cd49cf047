# For a Prometheus in the cluster. The alerts and the autoscaler rely on the job's name and labels.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: graphkiln
    scrape_interval: 15s
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - role: pod
            label: app.kubernetes.io/name=graphkiln
            field: status.phase=Running
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: metrics
        action: keep
      - source_labels: [__meta_kubernetes_namespace]
        target_label: namespace
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: pod
