package summarize_test

import (
	"fmt"
	"log"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func ExampleSummarize() {
	const text = `The harbour ferry will stop running in March, because the old pier is unsafe.
Dr. Hale inspected it on a rainy day. "Nobody should stand there," she said.
A new pier for the ferry will open in two years.`

	result, err := summarize.Summarize(text, summarize.Options{MaxWords: 25})
	if err != nil {
		log.Fatal(err)
	}
	for s := range result.Sentences() {
		fmt.Println(s.Start, s.End, s.Text)
	}
	fmt.Println(result.WordCount, result.CompressionRatio, result.Language)
	// Output:
	// 0 77 The harbour ferry will stop running in March, because the old pier is unsafe.
	// 155 203 A new pier for the ferry will open in two years.
	// 25 0.641026 en
}

func ExampleSummarize_query() {
	const text = `The library will open on Sundays from next month. Two new librarians have been hired.
The council will pay for it by closing on Monday mornings.`

	result, err := summarize.Summarize(text, summarize.Options{Query: "Who pays?", MaxSentences: 1, Scores: true})
	if err != nil {
		log.Fatal(err)
	}
	for s, score := range result.Scored() {
		fmt.Println(score, s.Text)
	}
	// Output: 1 The council will pay for it by closing on Monday mornings.
}
