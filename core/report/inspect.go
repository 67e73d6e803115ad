package report

import (
	"fmt"
	"slices"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/survey"
)

// Split says in plain words where the rows went.
func Split(s survey.Summary) string {
	return fmt.Sprintf("Training uses %s rows of the seen classes. Testing uses %s other rows of those classes, and %s rows of classes that training never sees.",
		Thousands(s.TrainRows), Thousands(s.TestSeenRows), Thousands(s.TestUnseenRows))
}

// GuessText is a guess as a sentence.
func GuessText(guess survey.Guess) string {
	if guess.Value == "" || strings.HasSuffix(guess.Text, "?") {
		return strings.TrimSpace(guess.Text + " " + guess.Value)
	}
	return guess.Text + " " + guess.Value + "."
}

func nameList(names []string) string {
	const shown = 12
	if len(names) > shown {
		return strings.Join(names[:shown], "; ") + fmt.Sprintf("; and %d more", len(names)-shown)
	}
	return strings.Join(names, "; ")
}

// Survey lays out what was found in a set of files.
func Survey(s survey.Survey) Document {
	var d Document
	if s.Dataset != nil {
		var validation []string
		for _, class := range s.Classes {
			if class.Validation {
				validation = append(validation, class.Name)
			}
		}
		d.text(Dataset(*s.Dataset), s.Dataset.About, Split(*s.Dataset),
			"Unseen classes: "+nameList(s.UnseenNames())+".",
			"Validation classes: "+nameList(validation)+".",
			fmt.Sprintf("Training needs about %s of memory. Fingerprint %s.", Bytes(s.Memory), s.Dataset.Whole))
	}
	items := Table{Caption: "What the files hold. Change a role with --assume ITEM=ROLE.", Header: []string{"item", "shape", "role"}}
	for _, item := range s.Items {
		items.Rows = append(items.Rows, texts(item.Key, item.Shape, item.Role))
	}
	d.table(items)
	guesses := Table{Caption: "Guesses. Change one with --assume KEY=VALUE.", Header: []string{"key", "guess"}}
	for _, guess := range s.Guesses {
		guesses.Rows = append(guesses.Rows, texts(guess.Key, GuessText(guess)))
	}
	d.table(guesses)
	d.text(s.Notes...)
	d.Blocks = slices.DeleteFunc(d.Blocks, func(b Block) bool { return b.Table == nil && b.Text == "" })
	return d
}

// Card lays out a saved model.
func Card(c result.Card) Document {
	var d Document
	d.table(Table{Header: []string{"model", strings.TrimSuffix(c.Method+", behind "+c.Embedding, ", behind ")}, Rows: [][]Cell{
		texts("settings", c.Settings.String()),
		texts("protocol", fmt.Sprintf("%s; seed %d; seen-class penalty %.3f", ProtocolText(result.Result{Protocol: c.Protocol, Preset: c.Preset}), c.Seed, c.Penalty)),
		texts("takes", fault.Count(c.Dataset.Features, "feature")+"; classes have "+fault.Count(c.Dataset.Attributes, "attribute")),
		texts("trained on", fmt.Sprintf("%s, %s rows, fingerprint %s", c.Dataset.Name, Thousands(c.Dataset.TrainRows), c.Dataset.Whole)),
		texts("made by", "gzsl "+c.Version),
	}})
	d.text(fmt.Sprintf("%d seen: %s.", len(c.SeenClasses), nameList(c.SeenClasses)), fmt.Sprintf("%d unseen: %s.", len(c.UnseenClasses), nameList(c.UnseenClasses)))
	return d
}

// Methods lists methods, a line each.
func Methods(methods []setting.Method) Document {
	t := Table{Header: []string{"method", "family", "idea"}}
	for _, m := range methods {
		t.Rows = append(t.Rows, texts(m.Name, m.Family, m.Summary))
	}
	return Document{Blocks: []Block{{Table: &t}, {Text: "gzsl methods NAME shows a method's settings."}}}
}

// Settings is the reference for methods' settings.
func Settings(methods []setting.Method) Document {
	d := Document{Title: "Methods and their settings"}
	for _, m := range methods {
		d.heading(m.Name + ": " + m.Title)
		d.text(m.Summary)
		t := Table{Header: []string{"setting", "allowed", "if not given", "meaning"}}
		for _, s := range m.Settings {
			t.Rows = append(t.Rows, texts(s.Name, s.Range(), Unset(s), s.Label+". "+s.Help))
		}
		d.table(t)
		presets := Table{Header: []string{"preset", "settings"}}
		for _, name := range setting.Presets() {
			if values := m.Presets[name]; values != nil {
				presets.Rows = append(presets.Rows, texts(name, values.String()))
			}
		}
		d.table(presets)
	}
	return d
}

// Unset says what happens to a setting that is not given.
func Unset(s setting.Setting) string {
	grid := func(values []setting.Value) string {
		if len(values) > 8 {
			return fmt.Sprintf("%d values from %s to %s", len(values), values[0], values[len(values)-1])
		}
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
	}
	switch {
	case s.Stopping:
		return "early stopping"
	case s.PaperGrid != nil:
		return "tries " + grid(s.Grid) + " (paper: " + grid(s.PaperGrid) + ")"
	case s.Grid != nil:
		return "tries " + grid(s.Grid)
	}
	return s.Default.String()
}
