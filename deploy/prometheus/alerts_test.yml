# Each alert is quiet at the first time and firing at the second.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="skimtag"}'
        values: 1x10 0x20
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagDown", alertstate="firing"})'
        eval_time: 5m
      - expr: 'count(ALERTS{alertname="SkimtagDown", alertstate="firing"})'
        eval_time: 15m
        exp_samples: [{labels: '{}', value: 1}]
  - interval: 1m
    input_series:
      - series: 'skimtag_consumer_lag_messages{stage="titler", topic="articles"}'
        values: 0+500x40
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagLag", alertstate="firing"})'
        eval_time: 15m
      - expr: 'count(ALERTS{alertname="SkimtagLag", alertstate="firing"})'
        eval_time: 25m
        exp_samples: [{labels: '{}', value: 1}]
  - interval: 1m
    input_series:
      - series: 'skimtag_consumer_lag_messages{stage="titler", topic="articles"}'
        values: 10x30
      - series: 'skimtag_commits_total{stage="titler"}'
        values: 0+60x10 600x20
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagCommitsStalled", alertstate="firing"})'
        eval_time: 10m
      - expr: 'count(ALERTS{alertname="SkimtagCommitsStalled", alertstate="firing"})'
        eval_time: 20m
        exp_samples: [{labels: '{}', value: 1}]
  - interval: 1m
    input_series:
      - series: 'skimtag_dead_letters_total{reason="empty"}'
        values: 0x10 1x10
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagDeadLetters", alertstate="firing"})'
        eval_time: 8m
      - expr: 'count(ALERTS{alertname="SkimtagDeadLetters", alertstate="firing"})'
        eval_time: 12m
        exp_samples: [{labels: '{}', value: 1}]
  - interval: 1m
    input_series:
      - series: 'skimtag_search_budget_remaining_ratio{backend="serpapi"}'
        values: 1-0.005x150
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagBudgetBurn", alertstate="firing"})'
        eval_time: 60m
      - expr: 'count(ALERTS{alertname="SkimtagBudgetBurn", alertstate="firing"})'
        eval_time: 120m
        exp_samples: [{labels: '{}', value: 1}]
  - interval: 1m
    input_series:
      - series: 'skimtag_search_queries_total{backend="wikipedia", outcome="ok"}'
        values: 0+100x40
      - series: 'skimtag_search_queries_total{backend="wikipedia", outcome="error"}'
        values: 0x15 0+100x25
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagSearchFailing", alertstate="firing"})'
        eval_time: 15m
      - expr: 'count(ALERTS{alertname="SkimtagSearchFailing", alertstate="firing"})'
        eval_time: 35m
        exp_samples: [{labels: '{}', value: 1}]
  - interval: 1m
    input_series:
      - series: 'skimtag_sentences_read_count{kind="article"}'
        values: 0+10x1620
      - series: 'skimtag_sentences_read_sum{kind="article"}'
        values: 0+20x1500 30050+50x119
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="SkimtagReadingDrift", alertstate="firing"})'
        eval_time: 24h
      - expr: 'count(ALERTS{alertname="SkimtagReadingDrift", alertstate="firing"})'
        eval_time: 26h30m
        exp_samples: [{labels: '{}', value: 1}]
