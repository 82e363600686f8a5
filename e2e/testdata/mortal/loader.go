//go:build loader

package main

import _ "github.com/unikernel-fabric/summarizer/agent/loader"
