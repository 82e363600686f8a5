tls:
  certificates:
    - {certFile: cert.pem, keyFile: key.pem}

http:
  middlewares:
    # Every operation is safe to repeat, so a POST that met a dead, full or draining copy goes to another.
    retry:
      retry:
        attempts: 8
        initialInterval: 100ms
        status: ["502-504"]
        retryNonIdempotentMethod: true
        maxRequestBodyBytes: 2097152
