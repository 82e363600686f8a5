# A one-node Nomad that stays on loopback. By default it would probe cloud metadata
# addresses, look for Consul and check for updates.
data_dir             = "{{.Dir}}"
bind_addr            = "127.0.0.1"
disable_update_check = true

advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}

ports {
  http = {{.HTTP}}
  rpc  = {{.RPC}}
  serf = {{.Serf}}
}

server {
  enabled          = true
  bootstrap_expect = 1
}

client {
  enabled           = true
  network_interface = "{{.Loopback}}"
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
  }
}
