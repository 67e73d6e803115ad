// Gzsl trains, compares and uses generalized zero-shot classifiers.
//
// Results go to standard output, and progress and notes to standard error. It
// exits with 0 on success, 1 for bad input, 2 for bad usage and 130 if interrupted.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"gzsl/core/catalog"
	"gzsl/core/fault"
	"gzsl/core/progress"
	"gzsl/core/version"
)

const (
	exitBadInput    = 1
	exitBadUsage    = 2
	exitInterrupted = 130
)

func main() {
	if os.Getenv("GOGC") == "" {
		// The heap is a few large matrices without pointers: collecting often is nearly free, and halves the peak.
		debug.SetGCPercent(15)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(10 * time.Second) // long enough to write a checkpoint
		os.Exit(exitInterrupted)
	})
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// app is what every command shares.
type app struct {
	*console
	methods catalog.Catalog
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{console: newConsole(stdout, stderr), methods: catalog.Standard()}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever fails before a command starts is a fault of usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(progress.With(ctx, a.showProgress))
	a.clearProgress()
	refusal, _ := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		a.say("gzsl: interrupted")
		return exitInterrupted
	case !started:
		a.say("gzsl: " + strings.Join(strings.Fields(err.Error()), " "))
		a.say("See " + cmd.CommandPath() + " --help.")
		return exitBadUsage
	}
	if a.say("gzsl: " + err.Error()); refusal != nil && refusal.Kind == fault.Usage {
		return exitBadUsage
	}
	return exitBadInput
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gzsl",
		Short: "Recognise classes that have no training examples, from their descriptions",
		Long: `gzsl trains and tests generalized zero-shot classifiers on your own feature files.
Settings and the seen-class penalty are chosen on validation classes, never on test rows.`,
		Example: `  gzsl compare                                 six methods on a built-in example
  gzsl train features.csv attributes.csv -o model.gzsl
  gzsl predict model.gzsl new.csv`,
		Version: version.String(), SilenceErrors: true, SilenceUsage: true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(a.resumable(a.compareCommand()), a.resumable(a.trainCommand()), a.evaluateCommand(), a.predictCommand(), a.inspectCommand(),
		a.convertCommand(), a.embedCommand(), a.reportCommand(), a.methodsCommand(), a.versionCommand())
	return root
}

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
