apiVersion: 1
providers:
  - {name: skimtag, type: file, options: {path: /dashboards}}
