package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// whyNoARM64 says what this machine lacks for an arm64 guest, or returns nil.
func whyNoARM64() error {
	if _, err := tool.QEMUArm.Find(); err != nil {
		return err
	}
	home, _ := tool.OpsHome()
	if _, err := os.Stat(tool.NanosKernel(home, manifest.NanosVersion, arch.ARM64)); err != nil {
		return fmt.Errorf("there is no arm64 kernel (%w): `summarizer image --arch arm64` has ops download it", err)
	}
	return nil
}

func requireARM64(t testing.TB) {
	testkit.Require(t, tool.Ops)
	if err := whyNoARM64(); err != nil {
		testkit.Unavailable(t, err.Error())
	}
}

var arm64ImageOnce = sync.OnceValues(func() (string, error) {
	command, _ := installOnce()
	image := filepath.Join(workDir, "arm64", "dist", "summarizer.img")
	return makeOnce(image, workDir, command, "image", "--arch", "arm64", "--out", image)
})

// arm64Image is realImage for arm64.
func arm64Image(t testing.TB) string {
	requireARM64(t)
	summarizer(t)
	return must(arm64ImageOnce())(t)
}

// An exchange is a request to a route.
type exchange struct {
	Route   string
	Request json.RawMessage
}

// sampleExchanges returns each operation's examples, the summariser's cases, and long texts with their scores.
func sampleExchanges(t *testing.T) (exchanges []exchange) {
	for _, op := range builtInManifest(t).AllOperations() {
		if len(op.Examples) == 0 {
			t.Errorf("%s has no example", op.Name)
		}
		for _, example := range op.Examples {
			exchanges = append(exchanges, exchange{op.Path, example.Request})
		}
	}
	for line := range strings.Lines(string(must(os.ReadFile("../agent/testdata/reports.jsonl"))(t))) {
		exchanges = append(exchanges, testkit.Decode[exchange](t, line))
	}
	type request struct {
		Text     string `json:"text"`
		Language string `json:"language"`
		Query    string `json:"query,omitempty"`
		MaxWords int    `json:"max_words,omitempty"`
		Explain  bool   `json:"explain"`
	}
	var requests []request
	for line := range strings.Lines(string(must(os.ReadFile("../core/summarize/testdata/cases.jsonl"))(t))) {
		requests = append(requests, testkit.Decode[request](t, line))
	}
	for _, language := range []string{"en", "ru", "zh"} {
		text := testkit.Document(language, 10_000)
		requests = append(requests, request{Text: text, Language: language}, request{Text: text, Language: language, Query: string([]rune(text)[500:560])})
	}
	for _, r := range requests {
		r.Explain = true
		exchanges = append(exchanges, exchange{"/summarize", json.RawMessage(testkit.JSON(r))})
	}
	return exchanges
}

func TestARM64AnswersAsAMD64Does(t *testing.T) {
	t.Parallel()
	arm64, amd64 := startBareVM(t, arm64Image(t), boot.TCG), startBareVM(t, realImage(t), boot.TCG)
	for _, e := range sampleExchanges(t) {
		request := testkit.Post(e.Route, string(e.Request))
		want := must(testkit.Do(amd64.url, request))(t)
		if got := testkit.Want(t, arm64.url, want.Status, request).Body; got != want.Body {
			t.Errorf("%s %.100s: arm64 answers %.300s, and amd64 %.300s", e.Route, e.Request, got, want.Body)
		}
	}
}

// TestARM64DefendsItself also shows that the guest needs no loader: it does not keep reading its program again.
func TestARM64DefendsItself(t *testing.T) {
	t.Parallel()
	vm := startBareVM(t, arm64Image(t), boot.TCG)
	program := must(os.Stat(guest(t) + "-arm64"))(t).Size()
	wantAll(t, vm.url, 16, 200, testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 10_000))))
	if read := must(vm.BytesRead())(t); read > 2*program {
		t.Errorf("the guest read %d bytes from disk, want at most twice its program's %d", read, program)
	}
	for _, worst := range someWorstRequests() {
		testkit.Want(t, vm.url, worst.Status, testkit.Post(worst.Path, worst.Body()))
	}
	t.Logf("after the worst requests it has read %.1f MB", float64(must(vm.BytesRead())(t))/1e6)

	finish := holdRequest(t, vm.url)
	check(t, vm.PowerDown())
	finish()
	<-vm.Exited()
}

func TestOverloadOfTheARM64Guest(t *testing.T) {
	requireFull(t, "overload")
	vm := startBareVM(t, arm64Image(t), boot.TCG)
	bear(t, vm.url, noLimit, append(commonLoads(), load{"mixed", mixedBodies})...)
	t.Logf("the guest read %.1f MB from disk in all", float64(must(vm.BytesRead())(t))/1e6)
}

func TestARM64StartsInEveryWay(t *testing.T) {
	t.Parallel()
	for flag, start := range map[string]string{"--snapshot=false": "cold boot", "--snapshot": "snapshot restore", "--on-demand": "snapshot restore"} {
		p := bootCommand(t, arm64Image(t), flag)
		url := p.awaitURL(t)
		p.await(t, start+" under")
		wantSummaries(t, url)
		vm := qemuUnder(t, p.Process.Pid)[0]
		if !strings.Contains(vm.command, tool.QEMUArm.Program) || !strings.Contains(vm.command, "-m 128M ") {
			t.Errorf("with %s, boot runs %s", flag, vm.command)
		}
		finish := holdRequest(t, url)
		p.signalGroup(syscall.SIGTERM)
		finish()
		p.wantExit(t, 0)
		vm.wantGone(t)
		if strings.Contains(p.output(), "did not power down") {
			t.Error(p.output())
		}
	}
}

// TestARM64OnVersion3OfTheGIC emulates the interrupt controller that KVM gives the guest on a server.
func TestARM64OnVersion3OfTheGIC(t *testing.T) {
	t.Parallel()
	addr := freeAddr(t)
	command := ourMachine(arm64Image(t), boot.KVM, addr)
	emulate := strings.NewReplacer("accel=kvm", "accel=tcg", "gic-version=host", "gic-version=3")
	for i, arg := range command.Args {
		command.Args[i] = emulate.Replace(arg)
	}
	command.Args[slices.Index(command.Args, "-cpu")+1] = "neoverse-n1"
	vm := awaitVM(t, command, "http://"+addr, firstSummary(t, "http://"+addr))
	wantHostAnswer(t, vm.url, "summarize", documentRequest)
	check(t, vm.PowerDown())
	<-vm.Exited()
}

func TestHardwareIsOnlyForTheHostsArchitecture(t *testing.T) {
	t.Parallel()
	foreign := arm64Image(t)
	if arch.ForHost() == arch.ARM64 {
		foreign = realImage(t)
	}
	p := bootCommand(t, foreign)
	if p.await(t, "cold boot under tcg"); strings.Contains(p.output(), "is present") {
		t.Errorf("boot tried the hardware:\n%s", p.output())
	}
	p = bootCommand(t, foreign, "--accel", "kvm")
	p.wantExit(t, 1)
	p.await(t, "kvm cannot run an a..64 image on this .* host")
}

func TestDoctorGoesByTheImage(t *testing.T) {
	t.Parallel()
	report := run(t, filepath.Dir(filepath.Dir(arm64Image(t))), summarizer(t), "doctor")
	for _, want := range []string{tool.QEMUArm.Program, "-arm/kernel.img", "summarizer-agent-arm64", "summarizer.img: arm64"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

func TestARM64ImageOfAFolder(t *testing.T) {
	t.Parallel()
	requireARM64(t)
	image := filepath.Join(t.TempDir(), "slugify.img")
	if log := run(t, "../examples/slugify", summarizer(t), "image", "--agent", ".", "--arch", "arm64", "--out", image); strings.Contains(log, "warning") {
		t.Error(log)
	}
	if got := imagefile.Arch(image); got != arch.ARM64 {
		t.Errorf("the image is for %s", got)
	}
	run(t, workDir, summarizer(t), "manifest", "verify", bootCommand(t, image).awaitURL(t))
}

func TestImageHasItsProgramsArchitecture(t *testing.T) {
	t.Parallel()
	requireARM64(t)
	if got := imagefile.Arch(buildImage(t, guest(t)+"-arm64")); got != arch.ARM64 {
		t.Errorf("the image is for %s", got)
	}
}

func TestARM64UnderNomad(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Nomad)
	image := arm64Image(t)
	if isolated(t, withNodeAddress) {
		wantJobToRun(t, image)
	}
}

// TestNoArithmeticIsFused needs no VM. For arm64, Go may fuse a product and a sum into one instruction, which
// rounds once where amd64 rounds twice. A score would then differ, and only on some inputs.
func TestNoArithmeticIsFused(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "guest")
	run(t, "..", "env", "CGO_ENABLED=0", "GOOS=linux", "GOARCH=arm64", "go", "build", "-trimpath", "-o", program, "./cmd/summarizer-agent")
	code := run(t, "..", "go", "tool", "objdump", "-s", "unikernel-fabric/summarizer/", program)
	if !strings.Contains(code, "FMUL") {
		t.Fatal("the listing has no arithmetic at all")
	}
	for _, match := range regexp.MustCompile(`(\S+\.go:\d+).*\sFN?M(ADD|SUB)[SD]\s`).FindAllStringSubmatch(code, -1) {
		t.Errorf("%s fuses a product with a sum: convert the product explicitly, as in float64(x*y) + z", match[1])
	}
}
