package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/fault"
)

func usage(cause, cure string) error { return fault.New(cause).Of(fault.Usage).Fix(cure) }

// needs checks the number of arguments, and names those that are missing.
func needs(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return errors.New("missing " + strings.Join(names[len(args):], " and "))
		}
		return nil
	}
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// formatFlag adds --format. The first format is the default.
func formatFlag(cmd *cobra.Command, formats ...string) *choice {
	c := &choice{value: formats[0], allowed: formats}
	cmd.Flags().Var(c, "format", "output: "+strings.Join(formats, ", "))
	complete(cmd, "format", formats...)
	return c
}

// choice is a flag with a fixed set of values.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "NAME" }

func (c *choice) Set(value string) error {
	if c.value = strings.ToLower(value); !slices.Contains(c.allowed, c.value) {
		return errors.New("use one of: " + strings.Join(c.allowed, ", "))
	}
	return nil
}

// fileName is a flag that cannot be empty, as it would be from a shell variable that is not set.
type fileName string

func (n *fileName) String() string { return string(*n) }
func (n *fileName) Type() string   { return "FILE" }

func (n *fileName) Set(value string) error {
	if *n = fileName(value); value == "" {
		return errors.New("give a name")
	}
	return nil
}

// outputFlag adds -o.
func outputFlag(cmd *cobra.Command, help string) *string {
	path := new(string)
	cmd.Flags().VarP((*fileName)(path), "output", "o", help)
	return path
}

func require(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
}
