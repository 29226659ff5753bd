apiVersion: v2
name: monodon
description: One catalog and server for Lance and Iceberg tables
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
