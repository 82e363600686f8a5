package qemu

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// monitorTimeout is how long QEMU may ignore a command before it is taken to be stuck, and killed.
const monitorTimeout = 10 * time.Second

// A command is a request in QEMU's monitor protocol, QMP.
type command struct {
	Execute   string    `json:"execute"`
	Arguments arguments `json:"arguments,omitzero"`
}

type arguments struct {
	URI          string       `json:"uri,omitempty"`
	CommandLine  string       `json:"command-line,omitempty"`
	Capabilities []capability `json:"capabilities,omitempty"`
}

type capability struct {
	Name string `json:"capability"`
	On   bool   `json:"state"`
}

// A reply with neither field is QEMU's greeting or an event.
type reply struct {
	Return json.RawMessage
	Error  *struct{ Desc string }
}

func (p *Process) call(c command) (json.RawMessage, error) {
	p.monitorMu.Lock()
	defer p.monitorMu.Unlock()
	defer time.AfterFunc(monitorTimeout, p.Kill).Stop()
	if !p.greeted {
		if _, err := p.exchange(command{Execute: "qmp_capabilities"}); err != nil {
			return nil, err
		}
		p.greeted = true
	}
	return p.exchange(c)
}

func (p *Process) exchange(c command) (json.RawMessage, error) {
	err := json.NewEncoder(p.commands).Encode(c)
	for err == nil {
		var r reply
		switch err = p.replies.Decode(&r); {
		case r.Return != nil:
			return r.Return, nil
		case r.Error != nil:
			err = errors.New(r.Error.Desc)
		}
	}
	return nil, fmt.Errorf("QEMU monitor: %s: %w", c.Execute, err)
}

func query[T any](p *Process, name string) (result T, err error) {
	raw, err := p.call(command{Execute: name})
	if err == nil {
		err = json.Unmarshal(raw, &result)
	}
	return result, err
}

// PowerDown presses the power button, which reaches a Nanos program as SIGTERM.
func (p *Process) PowerDown() error {
	_, err := p.call(command{Execute: "system_powerdown"})
	return err
}

// BytesRead returns how much the guest has read from its disks.
func (p *Process) BytesRead() (total int64, err error) {
	disks, err := query[[]struct {
		Stats struct {
			Read int64 `json:"rd_bytes"`
		}
	}](p, "query-blockstats")
	for _, disk := range disks {
		total += disk.Stats.Read
	}
	return total, err
}

// TranslatedBlocks returns how many blocks of the guest's code QEMU has translated. Under emulation
// a boot is mostly translation, and this count, unlike a time, hardly depends on the host.
func (p *Process) TranslatedBlocks() (blocks int, err error) {
	report, err := p.call(command{"human-monitor-command", arguments{CommandLine: "info jit"}})
	if _, rest, found := strings.Cut(string(report), "TB count"); found {
		_, err = fmt.Sscanf(rest, "%d", &blocks)
	}
	return blocks, err
}

// migrate starts saving or loading the guest's state. It leaves out the memory, which is already in a file.
func (p *Process) migrate(direction, uri string) error {
	_, err := p.call(command{"migrate-set-capabilities", arguments{Capabilities: []capability{{"x-ignore-shared", true}}}})
	if err == nil {
		_, err = p.call(command{direction, arguments{URI: uri}})
	}
	return err
}

// Restore runs the guest that Save sent to a migration URI. QEMU must have "-incoming defer".
// It returns once the guest runs, since a packet that is sent before then is lost.
func (p *Process) Restore(uri string) error {
	p.isNetworkUp = true
	if err := p.migrate("migrate-incoming", uri); err != nil {
		return err
	}
	for deadline := time.Now().Add(monitorTimeout); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if state, err := query[struct{ Running bool }](p, "query-status"); err != nil || state.Running {
			return err
		}
	}
	return errors.New("restoring the guest timed out")
}

// Save stops the guest, sends its state to a migration URI and ends QEMU.
func (p *Process) Save(uri string) error {
	if err := p.migrate("migrate", uri); err != nil {
		return err
	}
	for deadline := time.Now().Add(monitorTimeout); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		migration, err := query[struct {
			Status string
			Cause  string `json:"error-desc"`
		}](p, "query-migrate")
		switch {
		case err != nil:
			return err
		case migration.Status == "failed":
			return fmt.Errorf("saving the guest failed: %s", migration.Cause)
		case migration.Status == "completed":
			p.call(command{Execute: "quit"}) // QEMU may end before it replies
			<-p.exited
			return p.exitErr
		}
	}
	return errors.New("saving the guest timed out")
}
