package lang

import _ "embed"

// Each file is embedded as a string of its own, since opening an embed.FS is a
// measurable part of a guest's start. TestDataFiles holds this list to the folder.
var (
	//go:embed data/ar.txt
	arFile string
	//go:embed data/de.txt
	deFile string
	//go:embed data/en.txt
	enFile string
	//go:embed data/es.txt
	esFile string
	//go:embed data/fr.txt
	frFile string
	//go:embed data/hi.txt
	hiFile string
	//go:embed data/it.txt
	itFile string
	//go:embed data/ja.txt
	jaFile string
	//go:embed data/nl.txt
	nlFile string
	//go:embed data/pt.txt
	ptFile string
	//go:embed data/ru.txt
	ruFile string
	//go:embed data/zh.txt
	zhFile string

	// othersFile lists the languages that are recognised but not supported.
	//go:embed data/others.txt
	othersFile string
)

// supportedFiles returns the files of the supported languages, in order of tag.
func supportedFiles() []string {
	return []string{arFile, deFile, enFile, esFile, frFile, hiFile, itFile, jaFile, nlFile, ptFile, ruFile, zhFile}
}
