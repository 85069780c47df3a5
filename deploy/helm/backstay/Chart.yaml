apiVersion: v2
name: backstay
description: The backend of a coding agent.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
