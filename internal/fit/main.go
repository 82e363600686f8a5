//go:build fit

// Fit makes the tables of weights from labelled documents, and prints how they do on documents that they were not fitted to.
// It runs in the project's root, as `make weights CORPUS=DIR` does.
package main

import (
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"slices"
	"strings"
)

var verbose = flag.Bool("v", false, "print each document's cross-validated summary, and the points that it lacks")

var onlyFound = flag.Bool("found", false, "fit only the weights of ask's found")

func isLines(path string) bool { return strings.HasSuffix(path, ".jsonl") }

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: fit [-v] [-found] PATH...\nA path is a folder with labels.jsonl and docs/, or a .jsonl file of texts and their summaries.")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if !*onlyFound {
		if err := fitSummaries(flag.Args()); err != nil {
			log.Fatal("fit: ", err)
		}
	}
	if err := fitFound(slices.DeleteFunc(flag.Args(), isLines)); err != nil {
		log.Fatal("fit: ", err)
	}
}

// folds is into how many parts the owners are divided. Each part is judged with weights that were fitted to the others.
const folds = 5

func foldOf(owner string) int {
	return int(crc32.ChecksumIEEE([]byte(owner)) % folds)
}
