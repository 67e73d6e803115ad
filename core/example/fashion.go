package example

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/format/safetensors"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// FashionFeatures is the asset that holds the fashion example's features, a byte each, by class.
const FashionFeatures = "fashion.safetensors"

// The table is model-labelled: 0 for no, 1 for often or partly, 2 for yes. The classes are in Fashion-MNIST's order.
const fashionTable = `class,worn on the torso,worn on the legs,worn on the feet,has sleeves,long sleeves,front opening,has a collar,tall and narrow,wide and low,has straps,open gaps,raised heel,covers the ankle,thick material
T-shirt,2,0,0,2,0,0,0,1,0,0,0,0,0,0
trousers,0,2,0,0,0,0,0,2,0,0,1,0,1,0
pullover,2,0,0,2,2,0,0,0,0,0,0,0,0,2
dress,2,1,0,1,0,0,0,2,0,1,0,0,0,0
coat,2,0,0,2,2,2,2,0,0,0,0,0,0,2
sandal,0,0,2,0,0,0,0,0,2,2,2,1,0,0
shirt,2,0,0,2,1,2,2,0,0,0,0,0,0,0
sneaker,0,0,2,0,0,0,0,0,2,0,0,0,0,1
bag,0,0,0,0,0,0,0,0,1,2,0,0,0,2
ankle boot,0,0,2,0,0,0,0,0,1,0,0,2,2,2`

func fashion(ctx context.Context, assets Assets) (dataset.Parts, error) {
	p := dataset.Parts{
		Name:  Fashion,
		About: "Real pictures from Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017; © Zalando SE, MIT licence). The features are edge directions and brightness. The attributes are model-labelled.",
	}
	lines := strings.Split(fashionTable, "\n")
	p.Classes.Attributes = strings.Split(lines[0], ",")[1:]
	p.Classes.Descriptions = matrix.New[float32](len(lines)-1, len(p.Classes.Attributes))
	for class, line := range lines[1:] {
		cells := strings.Split(line, ",")
		p.Classes.Names = append(p.Classes.Names, cells[0])
		for j, cell := range cells[1:] {
			level, _ := strconv.Atoi(cell)
			p.Classes.Descriptions.Set(class, j, float32(level)/2)
		}
	}
	var err error
	if p.Features, err = readFashion(ctx, assets); err != nil {
		return p, fault.InFile(FashionFeatures, err)
	}
	each := p.Features.Rows / len(p.Classes.Names)
	for row := range p.Features.Rows {
		p.Labels, p.IDs = append(p.Labels, row/each), append(p.IDs, fmt.Sprint(p.Classes.Names[row/each], "-", row%each+1))
	}
	p.Plan = markedPlan(p.Labels, func(class int) bool {
		return slices.Contains([]string{"pullover", "dress", "sneaker"}, p.Classes.Names[class])
	})
	return p, nil
}

func readFashion(ctx context.Context, assets Assets) (matrix.F32, error) {
	file, err := assets(FashionFeatures)
	if err != nil {
		return matrix.F32{}, err
	}
	contents, err := safetensors.Open(format.Bytes(FashionFeatures, file))
	if err != nil {
		return matrix.F32{}, err
	}
	if len(contents.Tensors) != 1 || contents.Tensors[0].Element != format.Uint8 {
		return matrix.F32{}, fault.Damaged("it does not hold the features")
	}
	features, err := format.Read[float32](ctx, contents.Tensors[0])
	linalg.Scale(1.0/256, features.Data, features.Data)
	return features, err
}
