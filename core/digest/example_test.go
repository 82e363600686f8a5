package digest_test

import (
	"fmt"
	"log"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

func ExampleMake() {
	d, err := digest.Make(digest.Request{
		Session: digest.Session{Key: "s1", Project: "/home/dev/shop", StartedAt: "2026-03-01T09:00:00Z"},
		Source:  "demo",
		Aliases: digest.HomeAliases("/home/dev"),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Key)
	fmt.Print(d.Text)
	// Output:
	// demo/open/s1.md
	// ---
	// session: s1
	// source: demo
	// state: open
	// project: ~/shop
	// started: 2026-03-01T09:00:00Z
	// turns: 0
	// confidence: low
	// verified: false
	// ---
	//
	// # ~/shop
	//
	// > This page records what was said in one session, and when. Nothing on it was
	// > checked against the world, and that goes for the state too.
	//
	// ## State (2026-03-01T09:00:00Z)
	//
	// **open** — no verdict was given
	//
	// *Low confidence: this state is only the default.*
	//
	// *This is a reading of the transcript. Nothing was verified.*
	//
	// ## Pointers
	// - session: `s1` (its transcript may no longer exist)
}
