package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ivfx/plugins/generators/vllm"
)

func vllmModuleCommand() *cobra.Command {
	var layers []int
	var model string
	cmd := &cobra.Command{
		Use:     "vllm-module DIR",
		Short:   "Write the module with which your own vLLM server returns states, and print its command",
		Example: "  ivfx vllm-module ivfx-module --layers 15 --model deepseek-ai/DeepSeek-R1-Distill-Qwen-7B",
		Args:    arguments(1, "name the folder for the module: ivfx vllm-module DIR --layers 15"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(layers) == 0 || slices.Min(layers) < 1 {
				return errors.New("--layers must list the layers to keep, counted from 1, as in --layers 15,20")
			}
			command, err := vllm.WriteModule(args[0], model, layers)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), command)
			}
			return err
		},
	}
	cmd.Flags().IntSliceVar(&layers, "layers", nil, "the layers whose states the server keeps")
	cmd.Flags().StringVar(&model, "model", "MODEL", "the model in the printed command, as vLLM names it")
	return cmd
}
