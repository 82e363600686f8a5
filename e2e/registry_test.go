package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

func TestThroughARegistry(t *testing.T) {
	t.Parallel()
	throughARegistry(t, someWorstRequests())
}

func TestOverloadThroughARegistry(t *testing.T) {
	requireFull(t, "overload")
	throughARegistry(t, testkit.WorstRequests)
}

// throughARegistry pushes an image, pulls it by its digest, and runs what came back in each of the three ways.
func throughARegistry(t *testing.T, worstRequests []testkit.Worst) {
	testkit.Require(t, tool.Ops, tool.QEMU, tool.Registry, tool.Skopeo)
	dir, addr := t.TempDir(), freeAddr(t)
	run(t, dir, summarizer(t), "image", "--oci", "built", "--env", "TOKEN_SHA256="+testkit.TokenHash)
	if notes := string(must(os.ReadFile(dir + "/dist/summarizer.yaml"))(t)); strings.Contains(notes, "dhcp") {
		t.Error("--oci changed the image for Nomad too")
	}

	config := fmt.Sprintf("{version: '0.1', storage: {filesystem: {rootdirectory: %q}}, http: {addr: %q}}", dir+"/store", addr)
	check(t, os.WriteFile(dir+"/registry.yaml", []byte(config), 0o644))
	start(t, exec.Command(tool.Registry.Program, "serve", dir+"/registry.yaml")).await(t, "listening on")
	digest := gjson.GetBytes(must(os.ReadFile(dir+"/built/index.json"))(t), "manifests.0.digest").Str
	reference := addr + "/summarizer@" + digest
	run(t, dir, "skopeo", "--insecure-policy", "copy", "--dest-tls-verify=false", "oci:built", "docker://"+addr+"/summarizer:1.0.0")
	run(t, dir, "skopeo", "--insecure-policy", "copy", "--src-tls-verify=false", "docker://"+reference, "oci:pulled")

	described := run(t, dir, "skopeo", "inspect", "--raw", "oci:pulled")
	for _, key := range []string{"title", "version", "description", "revision"} {
		if gjson.Get(described, "annotations").Map()["org.opencontainers.image."+key].Str == "" {
			t.Errorf("the image has no %s: %s", key, described)
		}
	}
	layer := "pulled/blobs/" + strings.Replace(gjson.Get(described, "layers.0.digest").Str, ":", "/", 1)
	if listing := run(t, dir, "tar", "--numeric-owner", "-xvvzf", layer); !regexp.MustCompile(`(?s)107/107[^\n]* disk/disk.img\n.*agent/NOTICE`).MatchString(listing) || strings.Count(listing, " disk/") != 2 {
		t.Errorf("want one disk of the user 107, and the notice:\n%s", listing)
	}
	t.Cleanup(func() { os.Chmod(dir+"/disk", 0o755) })
	wantVerified := func(t *testing.T, url string) {
		// With a token, this also checks that a request without it is refused.
		run(t, dir, "env", "AGENT_TOKEN="+testkit.Token, summarizer(t), "manifest", "verify", url)
	}

	t.Run("boot", func(t *testing.T) {
		wantVerified(t, bootCommand(t, dir+"/pulled").awaitURL(t))
		wantVerified(t, bootCommand(t, dir+"/pulled", "--snapshot").awaitURL(t))
	})
	t.Run("as KubeVirt starts it", func(t *testing.T) {
		memory := regexp.MustCompile(`guest: (\d+)Mi`).FindStringSubmatch(run(t, dir, summarizer(t), "kubernetes", "--image", reference))[1]
		addr := freeAddr(t)
		live := verify.Agent{URL: "http://" + addr, Manifest: builtInManifest(t), Token: testkit.Token}
		awaitVM(t, kubeVirtMachine(dir+"/disk/disk.img", memory, addr), live.URL, live.Started)
		for _, worst := range worstRequests {
			testkit.Want(t, live.URL, worst.Status, testkit.Post(worst.Path, worst.Body(), "Authorization: Bearer "+testkit.Token))
		}
		wantVerified(t, live.URL)
	})
	t.Run("as a container", func(t *testing.T) {
		if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
			t.Skip("the entry point is a program for linux/amd64")
		}
		settings, addr := gjson.Get(run(t, dir, "skopeo", "inspect", "--config", "oci:pulled"), "config"), freeAddr(t)
		cmd := exec.Command(filepath.Join(dir, settings.Get("Entrypoint.0").Str))
		for _, pair := range settings.Get("Env").Array() {
			cmd.Env = append(cmd.Env, strings.Replace(pair.Str, "0.0.0.0:8080", addr, 1))
		}
		if user := settings.Get("User").Str; user != "107:107" {
			t.Errorf("the container's user is %q", user)
		}
		if os.Getuid() == 0 { // Only root can give it nothing but the image's files, and the image's user.
			check(t, os.Chmod(dir, 0o755))
			cmd.Path, cmd.Dir = settings.Get("Entrypoint.0").Str, "/"
			cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: dir, Credential: &syscall.Credential{Uid: 107, Gid: 107}}
		}
		start(t, cmd).await(t, "listening on")
		wantVerified(t, "http://"+addr)
	})
}

// kubeVirtMachine boots a disk by BIOS, with modern virtio devices behind PCI Express ports, and an address by DHCP.
func kubeVirtMachine(disk, memoryMiB, addr string) qemu.Command {
	return qemu.Command{Arch: arch.AMD64, Args: []string{
		"-machine", "q35,accel=tcg",
		"-nodefaults",
		"-cpu", "max",
		"-m", memoryMiB + "M",
		"-device", "pcie-root-port,id=pci.1,chassis=1",
		"-device", "pcie-root-port,id=pci.2,chassis=2",
		"-drive", "file=" + qemu.Escape(disk) + ",format=raw,if=none,id=disk,snapshot=on",
		"-device", "virtio-blk-pci-non-transitional,bus=pci.2,drive=disk,bootindex=1",
		"-netdev", "user,id=net,restrict=on,net=10.0.2.0/24,host=10.0.2.1,dhcpstart=10.0.2.2,hostfwd=tcp:" + addr + "-:8080",
		"-device", "virtio-net-pci-non-transitional,bus=pci.1,netdev=net,romfile=",
	}}
}
