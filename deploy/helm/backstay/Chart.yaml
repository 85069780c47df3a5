apiVersion: v2
name: backstay
description: The backend of a coding agent.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
