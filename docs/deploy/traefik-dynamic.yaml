tls:
  certificates:
    - {certFile: cert.pem, keyFile: key.pem}

# The tags of an agent's Nomad job say which of these it gets.
http:
  middlewares:
    # This is for every agent. A request that no copy has received goes to another.
    reconnect:
      retry:
        attempts: 8
        initialInterval: 100ms
    # This is only for an agent that declares "stateless", since it may run a function again.
    # Traefik says 500 of a copy that died after the first byte of its answer, which a guest may send early.
    repeat:
      retry:
        attempts: 3
        # QEMU takes a request and hangs up while its guest is starting, so the three tries must span more than a boot.
        initialInterval: 1s
        status: ["500", "502-504"]
        retryNonIdempotentMethod: true
        disableRetryOnNetworkError: true
        maxRequestBodyBytes: 2097152
