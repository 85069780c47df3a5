# For `promtool test rules`. Each alert is quiet at first, and then fires.
rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'backstay_service_up{service="lsp"}', values: 1x5 }
    alert_rule_test:
      - { alertname: BackstayGatewayDown, eval_time: 5m }
      - alertname: BackstayGatewayDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No gateway answers Prometheus. Read the gateway's log." }
  - interval: 1m
    input_series:
      - { series: 'backstay_service_up{service="lsp",replica="a"}', values: 0x20 }
      - { series: 'backstay_service_up{service="lsp",replica="b"}', values: 1x9 0x10 }
    alert_rule_test:
      - { alertname: BackstayServiceDown, eval_time: 8m }
      - alertname: BackstayServiceDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, service: lsp }
            exp_annotations: { summary: "lsp is down, and its tools fail. Read its log." }
  - interval: 1m
    input_series:
      - { series: 'process_start_time_seconds{service="graph",job="backstay-services"}', values: 1x5 2x5 3+1x10 }
    alert_rule_test:
      - { alertname: BackstayServiceRestarting, eval_time: 10m }
      - alertname: BackstayServiceRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, service: graph }
            exp_annotations: { summary: "graph keeps restarting. It may need a higher memory limit." }
  - interval: 1m
    input_series:
      - { series: 'backstay_tool_seconds_count{code="invalid_argument"}', values: 0+100x60 }
      - { series: 'backstay_tool_seconds_count{code="unavailable"}', values: 0x29 0+20x30 }
    alert_rule_test:
      - { alertname: BackstayCallsFailing, eval_time: 25m }
      - alertname: BackstayCallsFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 5% of calls fail. The health dashboard shows which." }
  - interval: 1m
    input_series:
      - { series: 'backstay_verdicts_total{verdict="failed"}', values: 0+10x150 }
      - { series: 'backstay_verdicts_total{verdict="inconclusive"}', values: 0+1x59 60+10x90 }
    alert_rule_test:
      - { alertname: BackstayVerdictsInconclusive, eval_time: 55m }
      - alertname: BackstayVerdictsInconclusive
        eval_time: 140m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over a quarter of checks cannot look. A language server is missing, slow or short of memory." }
  - interval: 1m
    input_series:
      - { series: 'backstay_disk_free_bytes{service="memory"}', values: 5000000000x9 500000000x10 }
    alert_rule_test:
      - { alertname: BackstayDiskFilling, eval_time: 8m }
      - alertname: BackstayDiskFilling
        eval_time: 18m
        exp_alerts:
          - exp_labels: { severity: critical, service: memory }
            exp_annotations: { summary: "memory has under 1 GB of disk. Free some, or lower BACKSTAY_CACHE_BYTES." }
  - interval: 1m
    input_series:
      - { series: 'backstay_learning_backlog', values: 500x30 0x30 500x140 }
    alert_rule_test:
      - { alertname: BackstayLearningStuck, eval_time: 100m }
      - alertname: BackstayLearningStuck
        eval_time: 195m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Memory is not keeping up with its backlog. `backstay memory status` says why." }
  - interval: 1m
    input_series:
      - { series: 'backstay_tasks{state="dead_letter"}', values: 3x19 4x10 }
    alert_rule_test:
      - { alertname: BackstayTasksDead, eval_time: 15m }
      - alertname: BackstayTasksDead
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "A task has used up its attempts. `backstay board` shows it." }
  - interval: 1m
    input_series:
      - { series: 'backstay_engine_queries_total{engine="a"}', values: 0+1x120 }
      - { series: 'backstay_engine_results_total{engine="a"}', values: 0+5x29 150x90 }
    alert_rule_test:
      - { alertname: BackstaySearchEnginesSilent, eval_time: 60m }
      - alertname: BackstaySearchEnginesSilent
        eval_time: 110m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "No web search engine returns results. `backstay call searxng_probe` tries each." }
