package explore_test

import (
	"math"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/explore"
	"gzsl/core/matrix"
	"gzsl/core/result"
	"gzsl/core/testkit"
)

func explored(t *testing.T) (*explore.Explorer, result.Result, *dataset.Dataset) {
	t.Helper()
	d := testkit.Must(dataset.New(example.DefaultWorld().Parts()))
	m, r, err := experiment.New(d, catalog.Standard()).Run(t.Context(), result.Recipe{Method: "eszsl", Seed: 1})
	testkit.Check(t, err)
	other := example.DefaultWorld()
	other.Seed++
	_, err = explore.New(t.Context(), m, testkit.Must(dataset.New(other.Parts())))
	testkit.Refused(t, err, "not loaded")
	return testkit.Must(explore.New(t.Context(), m, d)), r, d
}

func TestViewsAgreeWithTheResult(t *testing.T) {
	e, r, _ := explored(t)
	x := testkit.Must(e.At(result.Focus{Class: result.None, Row: result.None}))
	testkit.Near(t, "top-1 and flow", []float64{x.Top1.H, x.Flow.Seen.Right, x.Flow.Unseen.Right}, []float64{r.H, r.Seen, r.Unseen}, 1e-9)
	sums := make([]float64, len(x.Classes.Names))
	for _, cell := range x.Confusions {
		if sums[cell.True] += float64(cell.Share); cell.True == cell.Given {
			testkit.Near(t, "the diagonal", []float32{cell.Share}, []float64{float64(r.Classes.Right[cell.True]) / float64(r.Classes.Rows[cell.True])}, 1e-6)
		}
	}
	for _, sum := range sums {
		testkit.Near(t, "a row of confusions", []float64{sum}, []float64{1}, 1e-5)
	}
	for i, penalty := range r.Curve.Penalty {
		x = testkit.Must(e.At(result.Focus{Penalty: new(float64(penalty)), Class: result.None, Row: result.None}))
		testkit.Near(t, "a point of the curve", []float64{x.Top1.Unseen, x.Top1.Seen}, []float32{r.Curve.Unseen[i], r.Curve.Seen[i]}, 0.011)
	}
}

func TestStripesTellAZebraFromAHorse(t *testing.T) {
	e, _, d := explored(t)
	explained := 0
	for _, row := range d.Test() {
		if d.Classes.Names[d.Labels[row]] != "zebra" {
			continue
		}
		v := testkit.Must(e.At(result.Focus{Class: result.None, Row: row})).Verdict
		if v.Top[0].Class != d.Classes.Names[v.Given] {
			t.Fatalf("the top five %v do not start with the answer", v.Top)
		}
		if v.Top[0].Class == "zebra" && d.Classes.Names[v.Rival] == "horse" {
			if explained++; len(v.Reasons) != 1 || v.Reasons[0].Attribute != "stripes" || !v.Reasons[0].More {
				t.Errorf("the reasons are %+v", v.Reasons)
			}
		}
	}
	if explained < 20 {
		t.Errorf("only %d zebras had the horse as their rival", explained)
	}
}

func TestPlaneKeepsTheTwoWidestAxes(t *testing.T) {
	points := matrix.Of(6, 3, []float64{3, 0, 0, -3, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 2, 0, 0, -2})
	plane := explore.NewPlane(points)
	testkit.Near(t, "variance kept", []float64{plane.Kept}, []float64{13.0 / 14}, 1e-6)
	if at := plane.Place(points.Row(2)); math.Abs(float64(at[0]-500))+math.Abs(float64(at[1]-500)) > 2 {
		t.Errorf("the dropped axis is drawn at %v", at)
	}
}
