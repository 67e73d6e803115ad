package syllabus

// The lengths of the sliders that lessons turn into other units.
const (
	PenaltySteps = 40
	RidgeSteps   = 12
	BlendSteps   = 10
	Frames       = 60
)

// UsualSeed is the world that a lesson opens in: one where the zebras go to the horse.
const UsualSeed = 2

// Lessons are in the order that they are taught.
func Lessons() []Lesson {
	return []Lesson{{
		Name: "description", Claim: "A description can replace examples",
		Setting: []string{
			"Tell a child that a zebra is a horse with stripes, and they will spot one at the zoo. They know hooves from horses and stripes from tigers, and can put the two together.",
			"This model has studied twenty animals, each with a list of attributes, and has learnt how every attribute changes an animal’s looks. Give it a new list, and it predicts what that animal would look like. The prediction is called a prototype, and a sample goes to the nearest one.",
		},
		Question: "How many pictures of zebras does the model need before it can recognise one?",
		Guesses:  []string{"Dozens", "At least one", "None"}, Answer: 2,
		Controls: []Control{
			{Key: "traits", Label: "Describe a zebra", Kind: Traits, Start: 1 << 6, Max: 1<<12 - 1},
			{Key: "plain", Label: "Take every striped animal out of training", Kind: Switch, Max: 1},
		},
		Goal:    "Describe a zebra so that 70% of the zebras are recognised.",
		Moral:   "None. Every part of the description was learnt from other animals. Now take the striped ones out of training: “stripes” then means nothing to the model, and your zebra collapses onto the horse. A description only helps if its words have been seen before.",
		Formula: "prototype(a) = W a,   W minimises Σ ‖x − W a‖² + λ‖W‖²",
		Symbols: "x is a sample’s features, and a the attributes of its class. The sum runs over the seen classes only.",
		Paper:   "Lampert, Nickisch and Harmeling, “Learning to detect unseen object classes by between-class attribute transfer”, CVPR 2009.",
		Lab:     "#/lab?data=animals&method=prototypes",
	}, {
		Name: "bias", Claim: "Familiar classes win",
		Setting: []string{
			"Classic zero-shot tests come with a hint: the answer is one of the unseen classes. Nobody gives that hint in the wild, where the next animal could as well be a horse.",
			"Generalized zero-shot learning drops the hint. Here the model stays exactly as it is. Only the list of answers that it may give gets longer.",
		},
		Question: "What happens to accuracy on unseen animals when the seen ones become possible answers?",
		Guesses:  []string{"It stays the same", "It slips a little", "It collapses"}, Answer: 2,
		Controls: []Control{{Key: "admitted", Label: "Seen animals among the possible answers", Max: 20, Low: "none", High: "all twenty"}},
		Goal:     "Let all twenty seen animals in, and watch where the zebras go.",
		Moral:    "It collapses. Training rewarded the model for high scores on seen classes and never once for an unseen one, so a familiar look-alike nearly always scores higher. The mistakes run one way: unseen animals are taken for seen ones, and hardly ever the reverse.",
		Formula:  "answer = the class c with the highest score(x, c),   c ∈ seen ∪ unseen",
		Symbols:  "The scores are ESZSL’s. Plain zero-shot learning takes the highest among the unseen classes alone.",
		Paper:    "Xian, Lampert, Schiele and Akata, “Zero-shot learning: a comprehensive evaluation of the good, the bad and the ugly”, TPAMI 2019.",
		Lab:      "#/lab?data=animals&method=eszsl&protocol=paper",
	}, {
		Name: "penalty", Claim: "One number buys much of it back",
		Setting: []string{
			"If seen classes have an unfair lead, give them a handicap: take the same amount off every seen score. Too little changes nothing, and too much turns horses into zebras.",
			"How much? Trying values on the test would be cheating. So we rehearse: five seen animals pretend to be unseen, and the model is trained without them. You choose on this validation set, by H, an average that is high only if both seen and unseen accuracy are.",
		},
		Question: "Will a penalty chosen on five other animals help on the real unseen ones?",
		Guesses:  []string{"Not at all", "Yes, a lot", "It will be perfect"}, Answer: 1,
		Controls: []Control{
			{Key: "penalty", Label: "Seen-class penalty, γ", Max: PenaltySteps, Low: "none", High: "heavy"},
			{Key: "reveal", Label: "Reveal the test", Kind: Switch, Max: 1},
		},
		Goal:    "Find the peak of H on validation, and then reveal the test.",
		Moral:   "It helps a lot, with no retraining. The oracle, who peeks at the test, can only do as well or better, and that is why its figure must never be reported as a result. The two histograms overlap, so no penalty can get every sample right.",
		Formula: "score′(x, c) = score(x, c) − γ·[c is seen],   H = 2us / (u + s)",
		Symbols: "u and s are the accuracies on unseen and on seen classes. Scores are divided by their spread, so that γ keeps its meaning after retraining.",
		Paper:   "Chao, Changpinyo, Gong and Sha, “An empirical study and analysis of generalized zero-shot learning for object recognition in the wild”, ECCV 2016.",
		Lab:     "#/lab?data=animals&method=eszsl&protocol=calibrated",
	}, {
		Name: "metrics", Claim: "Metrics disagree",
		Setting: []string{
			"Three models enter a contest. Cautious is well trained, but never names an unseen animal. Balanced had fewer examples, and a penalty chosen on validation. Bold is Balanced with a crushing penalty.",
			"The models will not change. You only change who walks past the camera, and four judges keep score.",
		},
		Question: "Which model is best?",
		Guesses:  []string{"Cautious", "Balanced", "Bold", "It depends on the judge"}, Answer: 3,
		Controls: []Control{
			{Key: "seen", Label: "Share of samples from seen classes", Start: 90, Max: 100, Low: "0%", High: "100%"},
			{Key: "herd", Label: "Make zebras fifty times as common", Kind: Switch, Max: 1},
		},
		Goal:    "Make Bold win on accuracy per sample.",
		Moral:   "It depends. Accuracy per sample follows whatever is common, so it describes the test set as much as the model. The mean over classes ignores class sizes, but twenty seen classes outvote five. H insists on both sides, and the area judges the scores, whatever the penalty. Report H, and say how it was calibrated.",
		Formula: "per sample = Σ nᶜ accᶜ / Σ nᶜ,   per class = Σ accᶜ / C,   H = 2us / (u + s)",
		Symbols: "nᶜ is the size of class c, accᶜ its accuracy, and C the number of classes. The area lies under the curve of s against u, as the penalty runs through every value.",
		Paper:   "Xian, Schiele and Akata, “Zero-shot learning: the good, the bad and the ugly”, CVPR 2017.",
		Lab:     "#/compare?data=animals&method=prototypes",
	}, {
		Name: "hubs", Claim: "A few classes attract everything",
		Setting: []string{
			"To compare a picture with a description, one of them has to be translated. The obvious way is to predict attributes from the picture, and pick the nearest description.",
			"A careful predictor hedges: a ridge penalty pulls its guesses towards the average animal. Whichever class happens to live near that average starts collecting everyone’s samples. It has become a hub.",
		},
		Question: "With 25 classes, a fair share of the answers is 4%. How much can one hub collect?",
		Guesses:  []string{"About 8%", "About 15%", "Nearly half"}, Answer: 2,
		Controls: []Control{
			{Key: "ridge", Label: "Ridge penalty, λ", Max: RidgeSteps, Low: "slight", High: "heavy"},
			{Key: "reversed", Label: "Reverse it: predict pictures from descriptions", Kind: Switch, Max: 1},
		},
		Goal:    "Raise the penalty all the way to grow a hub. Then get rid of it without lowering the penalty.",
		Moral:   "Nearly half. Ridge shrinks whatever it predicts. Shrunken samples all crowd round the same description. Reversed, it is the prototypes that shrink, while the samples stay spread out and each still has a prototype on its own side. So predict features from descriptions.",
		Formula: "W minimises Σ ‖a − W x‖² + λ‖W‖²,   or reversed,   Σ ‖x − W a‖² + λ‖W‖²",
		Symbols: "x is a sample’s features, and a its class’s attributes. As λ grows, every prediction tends to the mean.",
		Paper:   "Shigeto, Suzuki, Hara, Shimbo and Matsumoto, “Ridge regression, hubness, and zero-shot learning”, ECML 2015.",
		Lab:     "#/lab?data=animals&method=sae&sae.direction=encoder",
	}, {
		Name: "generation", Claim: "You can invent the missing examples",
		Setting: []string{
			"An ordinary classifier cannot name a class that it has no examples of. So make some up. From a description, predict where the class lies, and scatter samples round that place as real animals scatter round theirs.",
			"Then train the ordinary classifier on real and invented samples together. f-CLSWGAN and tf-VAEGAN do this with neural networks; the generator here is a linear one.",
		},
		Question: "Can a classifier trained on invented zebras recognise real ones?",
		Guesses:  []string{"No", "Yes, if the description is good", "Yes, always"}, Answer: 1,
		Controls: []Control{
			{Key: "invented", Label: "Invented samples for each unseen class", Max: 200, Low: "0", High: "200"},
			{Key: "errors", Label: "Wrong attributes in each description", Max: 6, Low: "none", High: "six"},
		},
		Goal:    "Invent enough samples to lift H to 60.",
		Moral:   "Yes, if the description is good. The number of invented samples does the penalty’s job: more of them win more ground for unseen classes. Now spoil the descriptions. The hollow clouds drift off the real animals, and no quantity makes up for that.",
		Formula: "x̃ = G(a, z) = W a + σ z,   z ~ N(0, I)",
		Symbols: "W is fitted on seen classes, and σ is how far their samples lie from its predictions. The classifier is least squares on the real and the invented rows.",
		Paper:   "Xian, Lorenz, Schiele and Akata, “Feature generating networks for zero-shot learning”, CVPR 2018.",
		Lab:     "#/lab?data=animals&method=fclswgan",
	}, {
		Name: "embedding", Claim: "Pictures and words can meet halfway",
		Setting: []string{
			"Attribute tables are hard to come by, but captions are everywhere: “this animal has stripes and hooves”. Two small networks, one for pictures and one for words, each choose a direction on a shared dial.",
			"They follow one rule: a picture should point closer to its own caption than to any other. Only seen animals are ever trained on. Each line joins a picture, on the outer ring, to its caption on the inner one.",
		},
		Question: "What will pictures and captions of the unseen animals do during training?",
		Guesses:  []string{"Stay scattered", "Line up as well", "Drift apart"}, Answer: 1,
		Controls: []Control{{Key: "time", Label: "Training", Kind: Timeline, Max: Frames, Low: "start", High: "end"}},
		Goal:     "Play the training to its end, and watch the orange lines.",
		Moral:    "They line up as well, though no step ever touched them. The networks have learnt what words such as “wings” and “hooves” look like, and that carries over. A dial has room for only a few distinctions, which is why real embeddings have hundreds of dimensions.",
		Formula:  "loss = Σ max(0, m + d(picture, its caption) − d(picture, another caption))",
		Symbols:  "d is distance in the shared space, and m a margin. Three more terms do the same from caption to picture, and within each kind.",
		Paper:    "Wang, Li and Lazebnik, “Learning deep structure-preserving image-text embeddings”, CVPR 2016; JE-ZSL (Nawaz, Cavazza and Del Bue, 2022) puts it in front of zero-shot learners.",
		Lab:      "#/lab?data=animals&method=prototypes&embedding=captions&embedding.size=16",
	}, {
		Name: "ensembles", Claim: "Ensembles need different mistakes",
		Setting: []string{
			"Two models look at the same animals. A sees one half of the features and B the other half, so they are about equally good, but go wrong on different samples.",
			"Blend their scores, with a penalty chosen on validation for each blend. This chart shows test figures so that you can see the effect; a real blend is chosen on validation too.",
		},
		Question: "Can a blend beat both of its members?",
		Guesses:  []string{"No, it lands between them", "Yes, if they differ", "Yes, always"}, Answer: 1,
		Controls: []Control{
			{Key: "blend", Label: "Blend", Max: BlendSteps, Low: "only A", High: "only B"},
			{Key: "copy", Label: "Swap B for a near copy of A", Kind: Switch, Max: 1},
			{Key: "loud", Label: "Leave B’s scores fifty times as large", Kind: Switch, Max: 1},
		},
		Goal:    "Beat the better member by 5 points of H.",
		Moral:   "Yes, if they differ. Where one is unsure, the other often is not. Swap in the near copy and the hill goes flat, since there is nothing to correct. And scores must be on one scale, or the louder model decides alone.",
		Formula: "score = (1 − w)·A / spread(A) + w·B / spread(B)",
		Symbols: "w is the blend. A model’s spread is the standard deviation of its scores over the seen classes, on training rows.",
		Paper:   "Dietterich, “Ensemble methods in machine learning”, Multiple Classifier Systems, 2000.",
		Lab:     "#/lab?data=animals&method=mean",
	}}
}
