# A gateway for agents that run under Nomad. It needs Traefik 3.7 or later, for retries by status.
# Start it in the folder that has traefik-dynamic.yaml and your certificate:
#   traefik --configfile traefik.yaml
global:
  checkNewVersion: false

entryPoints:
  https:
    address: ":443"
    http:
      tls: {}

providers:
  file:
    filename: traefik-dynamic.yaml
  nomad:
    endpoint:
      address: http://127.0.0.1:4646
    refreshInterval: 1s
    constraints: Tag(`unikernel-agent`)
    # The service summarizer answers for any host name that starts with "summarizer.".
    defaultRule: HostRegexp(`^{{ normalize .Name }}\.`)
  # A copy is stopped 2 s after Nomad withdraws it, so changes must apply sooner than that.
  providersThrottleDuration: 500ms

serversTransport:
  # A 128 MiB guest keeps 96 connections, and closes one that is idle for 60 s.
  maxIdleConnsPerHost: 32
  forwardingTimeouts:
    idleConnTimeout: 50s
    dialTimeout: 1s
    # A lost node never answers, so this is how long a request waits before it goes to another.
    # It must be longer than every agent's timeout_ms, of which the default is 30 s.
    responseHeaderTimeout: 32s
