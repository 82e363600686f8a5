tls:
  certificates:
    - {certFile: cert.pem, keyFile: key.pem}

http:
  middlewares:
    # Every operation is safe to repeat, so a POST that met a dead, full or draining copy goes to another.
    # Traefik says 500 of a copy that died after the first byte of its answer, which a guest may send early.
    retry:
      retry:
        attempts: 8
        initialInterval: 100ms
        status: ["500", "502-504"]
        retryNonIdempotentMethod: true
        maxRequestBodyBytes: 2097152
