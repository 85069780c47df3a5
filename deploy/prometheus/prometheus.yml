global:
  scrape_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs: [{ targets: ["alertmanager:9093"] }]

scrape_configs:
  # Each gateway for its own metrics.
  - job_name: backstay-gateway
    params: { of: [gateway] }
    authorization: { credentials_file: /keys/metrics/key }
    dns_sd_configs:
      - { names: [metrics-door], type: A, port: 7433, refresh_interval: 15s }
  # Any one gateway for the services', so that they are counted once.
  - job_name: backstay-services
    params: { of: [services] }
    authorization: { credentials_file: /keys/metrics/key }
    static_configs:
      - targets: ["metrics-door:7433"]
