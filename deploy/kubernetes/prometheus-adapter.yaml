# Values for prometheus-adapter's Helm chart, which give the autoscaler its metric. The depth of a
# queue changes by the millisecond, so it is averaged.
rules:
  custom:
    - seriesQuery: graphkiln_queue_depth{namespace!="",pod!=""}
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
      metricsQuery: max by (<<.GroupBy>>) (avg_over_time(<<.Series>>{<<.LabelMatchers>>}[2m]))
