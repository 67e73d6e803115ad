// Gzsl trains, compares and uses generalized zero-shot classifiers.
//
// Results go to standard output, and progress and notes to standard error. It
// exits with 0 on success, 1 for bad input, 2 for bad usage and 130 if interrupted.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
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
	os.Exit(run(ctx, os.Args[1:], newConsole(os.Stdout, os.Stderr, isTerminal(os.Stdout), isTerminal(os.Stderr))))
}

// app is what every command shares.
type app struct {
	*console
	methods catalog.Catalog
}

func run(ctx context.Context, args []string, c *console) int {
	a := &app{console: c, methods: catalog.Standard()}
	root := a.rootCommand()
	root.SetArgs(args)
	// Whatever fails before a command starts is a fault of usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(progress.With(ctx, a.showProgress))
	a.clearProgress()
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
	a.say("gzsl: " + err.Error())
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind == fault.Usage {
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
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.InitDefaultCompletionCmd()
	for _, group := range root.Commands() {
		if group.HasSubCommands() { // left alone, a group answers an unknown command with its help and success
			group.Args, group.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	return root
}
