groups:
  - name: backstay
    rules:
      - alert: BackstayGatewayDown
        expr: absent(backstay_service_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway answers Prometheus. Read the gateway's log.
      - alert: BackstayServiceDown
        expr: max by (service) (backstay_service_up) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.service }} is down, and its tools fail. Read its log."
      - alert: BackstayServiceRestarting
        expr: max by (service) (changes(process_start_time_seconds{job=~"backstay.*"}[30m])) > 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} keeps restarting. It may need a higher memory limit."
      # Callers' own mistakes, such as bad arguments, are not counted.
      - alert: BackstayCallsFailing
        expr: |
          sum(rate(backstay_tool_seconds_count{code=~"internal|unavailable|deadline_exceeded"}[10m]))
            / sum(rate(backstay_tool_seconds_count[10m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of calls fail. The health dashboard shows which.
      - alert: BackstayVerdictsInconclusive
        expr: |
          sum(rate(backstay_verdicts_total{verdict="inconclusive"}[30m])) / sum(rate(backstay_verdicts_total[30m])) > 0.25
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over a quarter of checks cannot look. A language server is missing, slow or short of memory.
      - alert: BackstayDiskFilling
        expr: min by (service) (backstay_disk_free_bytes) < 1e9
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.service }} has under 1 GB of disk. Free some, or lower BACKSTAY_CACHE_BYTES."
      - alert: BackstayLearningStuck
        expr: max(min_over_time(backstay_learning_backlog[1h])) > 100
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Memory is not keeping up with its backlog. `backstay memory status` says why.
      - alert: BackstayTasksDead
        expr: max(delta(backstay_tasks{state="dead_letter"}[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A task has used up its attempts. `backstay board` shows it.
      - alert: BackstaySearchEnginesSilent
        expr: sum(increase(backstay_engine_queries_total[1h])) > 20 and sum(increase(backstay_engine_results_total[1h])) == 0
        labels: { severity: warning }
        annotations:
          summary: No web search engine returns results. `backstay call searxng_probe` tries each.
