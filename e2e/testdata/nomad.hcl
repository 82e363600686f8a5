# A Nomad agent for the tests' own network namespaces. By default it would probe cloud
# metadata addresses, look for Consul and check for updates.
name                 = "{{.Name}}"
data_dir             = "{{.Dir}}"
bind_addr            = "{{.Address}}"
disable_update_check = true

addresses {
  http = "127.0.0.1"
}

advertise {
  http = "{{.Address}}"
  rpc  = "{{.Address}}"
  serf = "{{.Address}}"
}

server {
  enabled          = {{.Server}}
  bootstrap_expect = 1
}

client {
  enabled           = {{.Client}}
  servers           = ["{{.ServerAddress}}"]
  network_interface = "eth0"
  cpu_total_compute = 4000

  preferred_address_family = "ipv4"

  options = {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
    "driver.allowlist"     = "qemu"
  }
}

consul {
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}

plugin "qemu" {
  config {
    image_paths = ["{{.Images}}"]

    # These lists are the ones in docs/deploy.md.
    emulators_allowlist = ["x86_64", "aarch64"]
    args_allowlist      = ["-cpu", "-device", "-global", "-kernel", "-m", "-machine", "-netdev", "-no-reboot", "-no-user-config", "-nodefaults", "-serial", "-set", "-smp"]
  }
}
