# Replicas in one namespace are taken to share a store. Outside Kubernetes that label is absent.
groups:
  - name: graphkiln
    rules:
      - alert: GraphkilnDown
        expr: up{job="graphkiln"} == 0 or absent(up{job="graphkiln"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A server doesn't answer Prometheus, or none was found.

      - alert: GraphkilnServerErrors
        expr: |
          sum by (namespace) (rate(graphkiln_requests_total{code=~"INTERNAL|UNKNOWN|DATA_LOSS"}[5m]))
            / sum by (namespace) (rate(graphkiln_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of calls fail by the server's fault. Read its log at level error.

      - alert: GraphkilnShedsLoad
        expr: |
          sum by (namespace) (rate(graphkiln_requests_total{code="UNAVAILABLE"}[5m]))
            / sum by (namespace) (rate(graphkiln_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of calls are turned away. Add replicas or memory.

      - alert: GraphkilnSlowQueue
        expr: histogram_quantile(0.99, rate(graphkiln_queue_wait_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of tasks wait 250 ms for a worker. Add replicas or CPUs.

      - alert: GraphkilnModelRefused
        expr: increase(graphkiln_model_load_failures_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A model failed to load. The log names it and the reason.

      - alert: GraphkilnSlowPath
        expr: graphkiln_model_probe_failures_total > 0
        labels: {severity: info}
        annotations:
          summary: A model failed the probe of the fused kernels, and runs as TorchScript.

      - alert: GraphkilnJobFailed
        expr: |
          max by (namespace) (graphkiln_jobs{state="failed"})
            > max by (namespace) (graphkiln_jobs{state="failed"} offset 15m)
        labels: {severity: info}
        annotations:
          summary: A training job failed. `graphkiln jobs list` shows which.

      # A job whose server died is still called running, so this looks for a job's process.
      - alert: GraphkilnJobsStranded
        expr: |
          max by (namespace) (graphkiln_jobs{state=~"queued|running"}) > 0
            and sum by (namespace) (graphkiln_job_memory_bytes) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Jobs are unfinished, and no server runs any. Start one whose role is train or all.

      - alert: GraphkilnStoreAlmostFull
        expr: min by (namespace) (graphkiln_store_free_bytes) < 2^30
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The store has under 1 GiB left. Grow it, or delete old versions.
