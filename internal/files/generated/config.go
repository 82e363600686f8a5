package generated

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/manifest"
)

// CheckConfig refuses a config.json in dir that has a key of its author's own. An image is made from the manifest alone, and would silently lack what that key asks for.
func CheckConfig(dir string, m *manifest.Manifest) error {
	path := filepath.Join(dir, "config.json")
	text, _ := read(path)
	usual, err := m.OpsConfig()
	stored := gjson.ParseBytes(text)
	if isForOps := stored.Get("[RunConfig,Files,Dirs]|#").Int() > 0; err != nil || !isForOps {
		return err // There is no such file, or it is another program's.
	}
	for key := range stored.ForEach {
		// A cloud's settings are for ops to upload an image with, and change nothing in it.
		if key.Str != "CloudConfig" && !gjson.GetBytes(usual, gjson.Escape(key.Str)).Exists() {
			return fmt.Errorf("%s has the key %.40q, which an image would not use: put files in the program with go:embed, and set variables with --env", path, key.Str)
		}
	}
	usualVariables := m.Environment()
	for key := range stored.Get("Env").ForEach {
		if _, isUsual := usualVariables[key.Str]; !isUsual {
			return fmt.Errorf("%s sets the variable %.40q, which an image would not have: set it with --env", path, key.Str)
		}
	}
	return nil
}
