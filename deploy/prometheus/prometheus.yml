global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: skimtag
    # Under Compose, a service's name resolves to each of its replicas.
    dns_sd_configs:
      - {names: [labeller, titler], type: A, port: 6066}
