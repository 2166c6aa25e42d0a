package cluster

import (
	"regexp"
	"strings"

	"ivfx/framework/config"
)

// shortestKey spares settings such as SORT_KEY=name.
const shortestKey = 8

// refuseKeys refuses a block that would put a key into a script: by spelling out an assignment to
// a name such as HF_TOKEN, or by holding the value that one of the known assignments gives to such a name.
func refuseKeys(block *config.Slurm, known []string) error {
	assignment := regexp.MustCompile(`(?i)\b((?:\w*_)?(?:token|key|apikey|secret|password))=["']?([\w-][^\s"';$]*)`)
	texts := map[string]string{"setup": strings.Join(block.Setup, "\n")}
	for _, options := range block.Options {
		for _, value := range options {
			texts["options"] += value + "\n"
		}
	}
	for _, attribute := range []string{"setup", "options"} {
		text := texts[attribute]
		for _, key := range assignment.FindAllStringSubmatch(text+"\n"+strings.Join(known, "\n"), -1) {
			if name, value := key[1], key[2]; len(value) >= shortestKey && strings.Contains(text, value) {
				// The line itself is not shown, since it may spell the key out.
				return block.Errorf("", "%s would write the value of %s into a job script; export it before you submit, since jobs inherit your environment", attribute, name)
			}
		}
	}
	return nil
}
