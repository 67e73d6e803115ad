package core_test

import (
	"context"
	"fmt"
	"log"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/experiment"
	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/core/survey"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// From files to a saved model, which then learns of a class from its description alone.
func Example() {
	ctx, methods := context.Background(), catalog.Standard()

	files := must(intake.Open(ctx, must(intake.FromDisk("intake/testdata/csv-plain"))))
	data, _, err := files.Dataset(ctx, survey.Options{})
	if err != nil {
		log.Fatal(err)
	}
	trained, outcome, err := experiment.New(data, methods).Run(ctx, result.Recipe{Method: "eszsl", Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d unseen classes, and H is above 0.8: %t\n", data.Summary.UnseenClasses, outcome.H > 0.8)

	saved := must(model.Open(ctx, format.Bytes("model.gzsl", trained.Encode()), methods))
	wider := must(saved.WithClasses(dataset.Classes{Names: []string{"penguin"}, Descriptions: matrix.Of(1, 6, []float32{0, 1, 0, 0, 0, 0})}))
	row := data.TestUnseen[0]
	best := must(must(wider.Predictor(ctx)).Predict(data.Features.Span(row, row+1), 1))[0]
	fmt.Printf("among %d classes, a %s is taken for a %s\n", len(wider.Classes.Names), data.Classes.Names[data.Labels[row]], best.Class)
	// Output:
	// 4 unseen classes, and H is above 0.8: true
	// among 13 classes, a snow leopard is taken for a snow leopard
}
