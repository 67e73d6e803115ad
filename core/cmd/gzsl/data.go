package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/example/assets"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/model"
	"gzsl/core/report"
	"gzsl/core/survey"
)

const dataHelp = `DATA is a folder, an archive, a list of files, or a built-in example (animals, fashion).
The simplest layout is two tables: features.csv (id, label, split, then numbers) and attributes.csv
(class, then numbers). The benchmarks' res101.mat and att_splits.mat work as they are.`

// dataFlags are a user's answers about the files.
type dataFlags struct {
	survey.Options
	assume []string
	files  *intake.Files // once they are open; nil for an example
}

func (f *dataFlags) addAssume(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.assume, "assume", nil, "override a guess about the files, as `KEY=VALUE` (gzsl inspect lists the keys)")
}

func addDataFlags(cmd *cobra.Command) *dataFlags {
	f := &dataFlags{}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&f.Unseen, "unseen", nil, "the `CLASSES` to keep out of training, with commas between")
	cmd.Flags().Float64Var(&f.TestShare, "test-share", 0, "`SHARE` of each seen class to test on, if the files mark none (default 0.2)")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("test-share") && f.TestShare == 0 {
			return usage("--test-share is 0", "Give a fraction up to 0.9, such as 0.2.")
		}
		return nil
	}
	cmd.Flags().Uint64Var(&f.SplitSeed, "split-seed", 0, "seed `N` for the test rows and validation classes that are made up")
	f.addAssume(cmd)
	return f
}

func (f *dataFlags) options() (survey.Options, error) {
	options := f.Options
	options.Assume = map[string]string{}
	for _, pair := range f.assume {
		at := strings.LastIndexByte(pair, '=')
		if at < 1 {
			return options, usage("--assume "+fault.Quote(pair)+" is not KEY=VALUE", "gzsl inspect lists the keys.")
		}
		options.Assume[pair[:at]] = pair[at+1:]
	}
	return options, nil
}

func openFiles(ctx context.Context, paths ...string) (*intake.Files, error) {
	files, err := intake.FromDisk(paths...)
	if err != nil {
		return nil, err
	}
	opened, err := intake.Open(ctx, files)
	opened.MemoryLimit = machineMemory()
	return opened, err
}

// survey reads DATA.
func (f *dataFlags) survey(ctx context.Context, args []string) (*dataset.Dataset, survey.Survey, error) {
	options, err := f.options()
	if err != nil {
		return nil, survey.Survey{}, err
	}
	if len(args) == 0 {
		return example.Load(ctx, example.Names()[0], assets.Read, options)
	}
	if isExample(args) {
		return example.Load(ctx, args[0], assets.Read, options)
	}
	if f.files, err = openFiles(ctx, args...); err != nil {
		return nil, survey.Survey{}, err
	}
	return f.files.Dataset(ctx, options)
}

// isExample lets a file or folder win over an example of the same name.
func isExample(args []string) bool {
	_, err := os.Stat(args[0])
	return err != nil && len(args) == 1 && slices.Contains(example.Names(), args[0])
}

func (a *app) guesses(guesses []survey.Guess) {
	for _, guess := range guesses {
		a.notes([]string{report.GuessText(guess)})
	}
}

// load reads DATA, and says what was guessed.
func (a *app) load(ctx context.Context, f *dataFlags, args []string) (*dataset.Dataset, error) {
	d, s, err := f.survey(ctx, args)
	a.clearProgress()
	if err != nil {
		return nil, err
	}
	if len(args) == 0 {
		a.notes([]string{"No DATA was given, so this is the built-in example " + d.Name + "."})
	}
	var used []string
	for _, item := range s.Items {
		if item.Role == "features" || item.Role == "labels" || item.Role == "descriptions" || item.Role == "word-vectors" {
			used = append(used, item.Role+" from "+item.Key)
		}
	}
	if used != nil {
		a.notes([]string{"Read " + strings.Join(used, ", ") + "."})
	}
	a.guesses(s.Guesses)
	a.notes(s.Notes)
	return d, nil
}

func oneFile(path string) (format.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return format.File{}, fault.New("this is a folder").In(path).Fix("Give a file here, and check the order of the arguments.")
	}
	files, err := intake.FromDisk(path)
	if err != nil {
		return format.File{}, err
	}
	return files[0], nil
}

func (a *app) openModel(ctx context.Context, path string) (*model.Model, error) {
	file, err := oneFile(path)
	if err != nil {
		return nil, err
	}
	return model.Open(ctx, file, a.methods)
}
