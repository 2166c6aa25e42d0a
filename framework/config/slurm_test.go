package config_test

import (
	"testing"

	"ivfx/framework/config"
)

func TestEachStageHasItsOwnOptions(t *testing.T) {
	s := mustLoad(t, prelude+`
variable "account" { default = "" }
slurm {
  shards  = 8
  setup   = "module load cuda"
  options = { time = 90, partition = "gpu", gres = "gpu:1", mem-per-gpu = "8G", exclusive = true, account = var.account }
  stage "search" { options = { time = "12:00:00", exclusive = false } }
  stage "train" { options = { gpus = 1 } }
  stage "print" { options = { partition = null } }
}`).Needed().Slurm
	equal(t, s.Shards, 8)
	equal(t, s.Setup, []string{"module load cuda"})
	equal(t, s.Options, map[config.Stage]config.SbatchOptions{
		"labels": {"time": "90", "partition": "gpu", "gres": "gpu:1", "mem-per-gpu": "8G", "exclusive": ""},
		"train":  {"time": "90", "partition": "gpu", "gpus": "1", "exclusive": ""},
		"search": {"time": "12:00:00", "partition": "gpu", "gres": "gpu:1", "mem-per-gpu": "8G"},
		"print":  {"time": "90", "exclusive": ""},
	})
}
