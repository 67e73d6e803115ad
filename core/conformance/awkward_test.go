package conformance

import (
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/experiment"
	"gzsl/core/result"
	"gzsl/core/setting"
)

func TestTheEmbeddingSurvivesAwkwardNumbers(t *testing.T) {
	recipe, captions := result.Recipe{Method: catalog.Default, Seed: 1, Embedding: result.FromCaptions}, easyWorld(1).Captions()
	for _, c := range awkwardCases() {
		if c.settings.Has("rate") {
			c.settings["rate"] = setting.Number(10) // the most that it takes
		}
		c.mayRefuse = c.mayRefuse || c.name == "two seen classes" // validation leaves it one class of four images
		c.settings = c.settings.With(setting.Values{"size": setting.Number(16), "hidden": setting.Number(32)})
		c.run(t, catalog.Standard(), recipe, []string{"embedding"}, func(lab *experiment.Lab) error { return lab.UseCaptions(captions) })
	}
}
