apiVersion: 1
providers:
  - name: Backstay
    folder: Backstay
    type: file
    options: { path: /etc/backstay/dashboards }
