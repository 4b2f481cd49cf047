# For `promtool test rules`. Each case has servers on both sides of a threshold.
rule_files:
  - ../../deploy/prometheus/alerts.yml

tests:
  - name: a server that stays away, but not one that restarts
    interval: 1m
    input_series:
      - {series: 'up{job="graphkiln",instance="gone"}', values: 1 1 0 0 0}
      - {series: 'up{job="graphkiln",instance="restarting"}', values: 1 1 1 1 0}
      - {series: 'up{job="other",instance="other"}', values: 0 0 0 0 0}
    promql_expr_test:
      - expr: &firing count by (alertname, instance, namespace) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="GraphkilnDown",instance="gone"}', value: 1}

  - name: no server at all
    interval: 1m
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="GraphkilnDown"}', value: 1}

  - name: failures of the server, but not of its callers
    interval: 1m
    input_series:
      - &up {series: 'up{job="graphkiln"}', values: 1x30}
      - {series: 'graphkiln_requests_total{namespace="broken",code="OK"}', values: 0+980x20}
      - {series: 'graphkiln_requests_total{namespace="broken",code="INTERNAL"}', values: 0+20x20}
      - {series: 'graphkiln_requests_total{namespace="full",code="OK"}', values: 0+900x20}
      - {series: 'graphkiln_requests_total{namespace="full",code="UNAVAILABLE"}', values: 0+100x20}
      - {series: 'graphkiln_requests_total{namespace="well",code="OK"}', values: 0+500x20}
      - {series: 'graphkiln_requests_total{namespace="well",code="NOT_FOUND"}', values: 0+500x20}
      - {series: 'graphkiln_requests_total{namespace="well",code="INTERNAL"}', values: 0+5x20}
      - {series: 'graphkiln_requests_total{namespace="well",code="UNAVAILABLE"}', values: 0+30x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="GraphkilnServerErrors",namespace="broken"}', value: 1}
          - {labels: '{alertname="GraphkilnShedsLoad",namespace="full"}', value: 1}

  - name: a slow queue
    interval: 1m
    input_series:
      - *up
      - {series: 'graphkiln_queue_wait_seconds_bucket{instance="slow",le="0.25"}', values: 0+90x20}
      - {series: 'graphkiln_queue_wait_seconds_bucket{instance="slow",le="0.5"}', values: 0+100x20}
      - {series: 'graphkiln_queue_wait_seconds_bucket{instance="slow",le="+Inf"}', values: 0+100x20}
      - {series: 'graphkiln_queue_wait_seconds_bucket{instance="fast",le="0.25"}', values: 0+999x20}
      - {series: 'graphkiln_queue_wait_seconds_bucket{instance="fast",le="0.5"}', values: 0+1000x20}
      - {series: 'graphkiln_queue_wait_seconds_bucket{instance="fast",le="+Inf"}', values: 0+1000x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="GraphkilnSlowQueue",instance="slow"}', value: 1}

  - name: a refused model is news for a while, and the slow path for as long as the server runs
    interval: 1m
    input_series:
      - *up
      - {series: 'graphkiln_model_load_failures_total{instance="a"}', values: 0 0 1x28}
      - {series: 'graphkiln_model_load_failures_total{instance="b"}', values: 0x30}
      - {series: 'graphkiln_model_probe_failures_total{instance="a"}', values: 0x30}
      - {series: 'graphkiln_model_probe_failures_total{instance="b"}', values: 1x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="GraphkilnModelRefused",instance="a"}', value: 1}
          - &slow {labels: '{alertname="GraphkilnSlowPath",instance="b"}', value: 1}
      - {expr: *firing, eval_time: 25m, exp_samples: [*slow]}

  - name: a job that fails, but not a new replica that sees old failures
    interval: 1m
    input_series:
      - *up
      - {series: 'graphkiln_jobs{namespace="failing",state="failed"}', values: 3x17 4x12}
      - {series: 'graphkiln_jobs{namespace="growing",pod="a",state="failed"}', values: 3x30}
      - {series: 'graphkiln_jobs{namespace="growing",pod="b",state="failed"}', values: _x17 3x12}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="GraphkilnJobFailed",namespace="failing"}', value: 1}

  - name: a job that nobody runs, but not one that waits its turn
    interval: 1m
    input_series:
      - *up
      - {series: 'graphkiln_jobs{namespace="orphaned",state="running"}', values: 1x20}
      - {series: 'graphkiln_job_memory_bytes{namespace="orphaned"}', values: 0x20}
      - {series: 'graphkiln_jobs{namespace="busy",state="queued"}', values: 5x20}
      - {series: 'graphkiln_job_memory_bytes{namespace="busy",pod="serve"}', values: 0x20}
      - {series: 'graphkiln_job_memory_bytes{namespace="busy",pod="train"}', values: 1000000x20}
      - {series: 'graphkiln_jobs{namespace="idle",state="queued"}', values: 0x20}
      - {series: 'graphkiln_job_memory_bytes{namespace="idle"}', values: 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="GraphkilnJobsStranded",namespace="orphaned"}', value: 1}

  - name: a store that is almost full
    interval: 1m
    input_series:
      - *up
      - {series: 'graphkiln_store_free_bytes{namespace="tight"}', values: 1000000000x20}
      - {series: 'graphkiln_store_free_bytes{namespace="roomy"}', values: 2000000000x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="GraphkilnStoreAlmostFull",namespace="tight"}', value: 1}
