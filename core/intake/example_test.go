package intake_test

import (
	"context"
	"fmt"
	"log"

	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/survey"
)

// The survey says what each thing in the files was taken for, and options override it.
func ExampleFiles_Dataset() {
	ctx := context.Background()
	files, err := intake.Open(ctx, []format.File{
		format.Bytes("photos.csv", []byte("species;length;year;weight\nhorse;2,4;2020;0,5\nhorse;2,3;2021;0,4\ntiger;2,9;2020;0,2\ntiger;3,1;2022;0,3\nzebra;2,2;2021;0,3\n")),
		format.Bytes("attributes.csv", []byte("class,hooves,stripes\nhorse,1,0\ntiger,0,1\nzebra,1,1\n")),
	})
	if err != nil {
		log.Fatal(err)
	}
	d, found, err := files.Dataset(ctx, survey.Options{Unseen: []string{"zebra"}, Assume: map[string]string{"photos.csv:year": "ignored"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range found.Items {
		fmt.Println(item.Key, item.Shape, item.Role)
	}
	fmt.Println(d.FeatureNames, d.Features.Row(0))
	// Output:
	// photos.csv 5x2 features
	// photos.csv:species 5 labels
	// photos.csv:year 5 ignored
	// attributes.csv 3x2 descriptions
	// attributes.csv:class 3 class-names
	// [length weight] [2.4 0.5]
}
