package main

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/catalog"
	"gzsl/core/experiment"
	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// recipeFlags say how to train.
type recipeFlags struct {
	set              []string
	protocol, preset string
	seed             uint64
}

func addRecipeFlags(cmd *cobra.Command, setUsage string) *recipeFlags {
	f := &recipeFlags{}
	cmd.Flags().StringArrayVar(&f.set, "set", nil, setUsage+"; the rest are chosen on validation")
	cmd.Flags().StringVar(&f.protocol, "protocol", "", "`NAME`: calibrated (the default) or paper (no seen-class penalty)")
	cmd.Flags().StringVar(&f.preset, "preset", "", "published settings by `NAME`, under the paper protocol: "+strings.Join(setting.Presets(), ", "))
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "seed `N` for validation folds and training")
	complete(cmd, "protocol", string(result.Calibrated), string(result.Paper))
	complete(cmd, "preset", setting.Presets()...)
	return f
}

// recipes returns a checked recipe for each method.
func (f *recipeFlags) recipes(names []string, embedding string, methods catalog.Catalog) ([]result.Recipe, error) {
	settings, err := f.settings(names, methods)
	if err != nil {
		return nil, err
	}
	var recipes []result.Recipe
	used := map[string]bool{}
	for _, name := range names {
		r := result.Recipe{Method: name, Settings: settings, Protocol: result.Protocol(strings.ToLower(f.protocol)), Preset: strings.ToLower(f.preset), Seed: f.seed, Embedding: embedding}
		if err := experiment.Check(r, methods); err != nil {
			return nil, err
		}
		r = experiment.Relevant(r, methods)
		for owner := range r.Settings {
			used[owner] = true
		}
		recipes = append(recipes, r)
	}
	for _, owner := range slices.Sorted(maps.Keys(settings)) {
		if !used[owner] {
			return nil, usage("--set names "+owner+", which is not being run", "Add it to the methods (or give --captions, for the embedding), or remove the setting.")
		}
	}
	return recipes, nil
}

// settings reads METHOD.KEY=VALUE. A bare KEY goes to every named method that has it.
func (f *recipeFlags) settings(names []string, methods catalog.Catalog) (map[string]setting.Values, error) {
	settings := map[string]setting.Values{}
	for _, pair := range f.set {
		key, text, ok := strings.Cut(pair, "=")
		if key = strings.ToLower(strings.TrimSpace(key)); !ok {
			return nil, usage("--set "+fault.Quote(pair)+" is not KEY=VALUE", "Write it as in --set eszsl.gamma=3.")
		}
		owners := names
		if owner, rest, dotted := strings.Cut(key, "."); dotted {
			owners, key = []string{owner}, rest
		}
		var unknown error
		taken := false
		for _, owner := range owners {
			declaration, err := methods.Settings(owner)
			if err != nil {
				return nil, err
			}
			s, err := declaration.Setting(key)
			if err != nil {
				unknown = err
				continue
			}
			value, err := s.Parse(text)
			if err != nil {
				return nil, err
			}
			settings[owner], taken = settings[owner].With(setting.Values{key: value}), true
		}
		if refusal, ok := errors.AsType[*fault.Error](unknown); ok && !taken {
			if len(owners) > 1 {
				return nil, usage("none of the methods has a setting "+fault.Quote(key), "gzsl methods NAME lists a method's settings.")
			}
			return nil, refusal.Fix(refusal.Cure + " Another method's is set as METHOD.KEY=VALUE.")
		}
	}
	return settings, nil
}
