// Escape is a guest that tries to reach each address in TARGETS, and then says that it has tried.
package main

import (
	"fmt"
	"net"
	"os"
	"strings"
	"time"
)

func main() {
	for target := range strings.FieldsSeq(os.Getenv("TARGETS")) {
		_, err := net.DialTimeout("tcp", target, 2*time.Second)
		fmt.Println(target, "reached:", err == nil)
	}
	fmt.Println("tried them all")
}
