title: spacy-sentseg
description: >-
  Builds and scores the Thai sentence segmentation models. Run a workflow or one command with
  `python -m spacy project run NAME`, and override a variable with `--vars.NAME VALUE`.

vars:
  # A folder that holds the corpora. Without one, those that have an upstream file are downloaded.
  source: ""
  manifest: assets/manifest.json
  work: work
  data: work/data
  raw: work/data/raw
  models: spacy_sentseg/models
  gpu: -1
  sentseg: python -m spacy_sentseg.cli
  raw_weights: >-
    --weight thaigov_news=0.3 --weight constitutions=0.3 --weight wisesight=1.5
    --weight wikipedia_iapp=1.5 --weight short=1.5 --weight blog=2.5 --weight statutes=0.4
    --weight assistant=3 --weight markdown_human=2
  repeats: --repeat ntrex=1.5 --repeat flores=1.5 --repeat tud=1.5 --repeat msdocs=0.15
  # What `accurate` starts from: the installed one, or the pruned.pt that `new-student` writes.
  student: accurate
  # What teaches `fast`. Name a copy of accurate.sentseg to need no teacher.
  labeller: ${vars.work}/accurate.pt
  # The model whose weights `fast` begins with. With "", it begins from scratch.
  fast_start: fast
  paper_steps: 20000
  teacher_base: FacebookAI/xlm-roberta-large
  teacher_layers: 18
  teacher_frozen: 6
  teacher_epochs: 0.55
  teacher_characters: 2400000
  student_base: FacebookAI/xlm-roberta-base
  student_layers: 10
  student_epochs: 1
  student_frozen: 2
  pruned_weights: 34000000
  student_characters: 36000000
  # These suit a network that has learned already. From scratch, try 18, 0.003 and 1.
  fast_epochs: 3
  fast_learn_rate: 0.002
  fast_hint_weight: 0
  fast_steps: 600
  folds: 10
  results: work/papers
  train_fast: >-
    python -m spacy train configs/fast.cfg --gpu-id ${vars.gpu}
    --paths.train ${vars.work}/corpus/train.jsonl --paths.short ${vars.work}/corpus/short.jsonl
    --paths.dev ${vars.work}/corpus/dev.jsonl --paths.raw ${vars.work}/corpus/raw.jsonl.gz
  from_scratch: >-
    --components.thai_sentseg.model.settings.unit words --training.max_epochs 100
    --components.thai_sentseg.model.settings.local_dropout 0.4
    --components.thai_sentseg.model.settings.min_ngram_count 4
    --training.max_steps 500 --training.optimizer.learn_rate.initial_rate 0.005
  release: ${vars.sentseg} workflow release ${vars.work}/corpus
  score: ${vars.sentseg} evaluate -m fast -m accurate --intervals --json
  iwslt_train: ${vars.data}/iwslt/train_rebuilt.tsv.gz
  papers_run: ${vars.sentseg} papers run --folds ${vars.folds} ${vars.data} ${vars.results}

workflows:
  paper: [fetch, convert, train, train-cvt, evaluate-paper]
  models:
    - fetch
    - convert
    - train-teacher
    - label
    - distil-accurate
    - release-accurate
    - label-more
    - distil-fast
    - train-fast
    - release-fast
    - evaluate
    - package
  new-student: [fetch, convert, prune]
  figures: [score, time, chart]
  papers:
    - fetch
    - papers-spaces
    - papers-orchid
    - papers-cvt
    - papers-as-met
    - papers-iwslt-small
    - papers-report
  papers-xlmr: [fetch, convert, train-teacher, papers-frozen, papers-best, papers-report]
  papers-large: [fetch, papers-iwslt, papers-report]

commands:
  - name: fetch
    help: Download or copy the corpora, and verify their checksums
    script:
      - ${vars.sentseg} fetch -o ${vars.data} --source '${vars.source}' --manifest ${vars.manifest}

  - name: convert
    help: Divide the labelled text by document, and put the raw text in a varied order
    script:
      - >-
        ${vars.sentseg} workflow prepare ${vars.data} ${vars.work}/corpus ${vars.raw_weights}
        ${vars.repeats} --raw ${vars.raw}
    deps:
      - ${vars.data}/ntrex
      - ${vars.data}/flores
      - ${vars.data}/ud_thai_tud
      - ${vars.raw}
    outputs: ["${vars.work}/corpus"]

  - name: train
    help: Train the paper's network from scratch on the gold data
    script:
      - >-
        python -m spacy train configs/paper.cfg -o ${vars.work}/paper --gpu-id ${vars.gpu}
        --paths.train ${vars.work}/corpus/train.jsonl --paths.dev ${vars.work}/corpus/dev.jsonl
        --training.max_steps ${vars.paper_steps}
    deps: [configs/paper.cfg, "${vars.work}/corpus"]
    outputs: ["${vars.work}/paper/model-best"]

  - name: train-cvt
    help: The same, with cross-view training on the raw text
    script:
      - >-
        python -m spacy train configs/paper.cfg -o ${vars.work}/paper-cvt --gpu-id ${vars.gpu}
        --paths.train ${vars.work}/corpus/train.jsonl --paths.dev ${vars.work}/corpus/dev.jsonl
        --training.max_steps ${vars.paper_steps}
        --paths.raw ${vars.raw} --training.before_update.n_batches 1
    deps: [configs/paper.cfg, "${vars.work}/corpus"]
    outputs: ["${vars.work}/paper-cvt/model-best"]

  - name: evaluate-paper
    help: Score those two on the benchmark
    script:
      - >-
        ${vars.sentseg} evaluate ${vars.data}/benchmark
        -m ${vars.work}/paper/model-best -m ${vars.work}/paper-cvt/model-best
    deps: ["${vars.work}/paper/model-best", "${vars.work}/paper-cvt/model-best"]
    no_skip: true

  - name: train-teacher
    help: Fine-tune XLM-R on the labelled text, and calibrate it
    script:
      - >-
        ${vars.sentseg} workflow teacher ${vars.work}/corpus ${vars.work}/teacher.pt
        --base ${vars.teacher_base} --layers ${vars.teacher_layers} --frozen ${vars.teacher_frozen}
        --epochs ${vars.teacher_epochs} --student ${vars.student}
    deps: ["${vars.work}/corpus"]
    outputs: ["${vars.work}/teacher.pt"]

  - name: label
    help: Label raw text with the teacher
    script:
      - >-
        ${vars.sentseg} workflow label ${vars.work}/corpus ${vars.work}/teacher.pt
        ${vars.work}/teacher-labels --characters ${vars.teacher_characters}
    deps: ["${vars.work}/teacher.pt"]
    outputs: ["${vars.work}/teacher-labels"]

  - name: prune
    help: Fine-tune a smaller XLM-R briefly, and remove the heads and neurons that it needs least
    script:
      - >-
        ${vars.sentseg} workflow teacher ${vars.work}/corpus ${vars.work}/unpruned.pt
        --base ${vars.student_base} --epochs ${vars.student_epochs} --layers ${vars.student_layers} --frozen 3
      - >-
        ${vars.sentseg} workflow prune ${vars.work}/corpus ${vars.work}/unpruned.pt
        ${vars.work}/pruned.pt --weights ${vars.pruned_weights}
    deps: ["${vars.work}/corpus"]
    outputs: ["${vars.work}/pruned.pt"]

  - name: distil-accurate
    help: Train the student on the teacher's labels and the labelled text
    script:
      - >-
        ${vars.sentseg} workflow distil-accurate ${vars.work}/corpus ${vars.student}
        ${vars.work}/teacher-labels ${vars.work}/accurate.pt --frozen ${vars.student_frozen}
    deps: ["${vars.work}/teacher-labels"]
    outputs: ["${vars.work}/accurate.pt"]

  - name: release-accurate
    help: Quantize it, and choose its threshold
    script: ["${vars.release} ${vars.work}/accurate.pt ${vars.models}/accurate.sentseg"]
    deps: ["${vars.work}/accurate.pt"]
    outputs: ["${vars.models}/accurate.sentseg"]

  - name: label-more
    help: Label more raw text with that student, which is far faster than the teacher
    script:
      - >-
        ${vars.sentseg} workflow label ${vars.work}/corpus ${vars.labeller} ${vars.work}/labels
        --characters ${vars.student_characters}
    deps: ["${vars.labeller}"]
    outputs: ["${vars.work}/labels"]

  - name: distil-fast
    help: Teach the fast network those labels and the accurate model's hidden states
    script:
      - >-
        ${vars.sentseg} workflow distil-fast configs/fast.cfg ${vars.work}/corpus
        ${vars.labeller} ${vars.work}/labels ${vars.work}/distilled.sentseg
        --start '${vars.fast_start}' --epochs ${vars.fast_epochs}
        --learn-rate ${vars.fast_learn_rate} --hint-weight ${vars.fast_hint_weight}
    deps: [configs/fast.cfg, "${vars.work}/labels"]
    outputs: ["${vars.work}/distilled.sentseg"]

  - name: train-fast
    help: Train the fast model on the labelled text and those labels, as people write them
    script:
      - >-
        ${vars.train_fast} -o ${vars.work}/fast --training.max_steps ${vars.fast_steps}
        --paths.start ${vars.work}/distilled.sentseg --paths.labels ${vars.work}/labels
        --paths.native ${vars.work}/corpus/native.jsonl
    deps: [configs/fast.cfg, "${vars.work}/distilled.sentseg"]
    outputs: ["${vars.work}/fast/model-last"]

  - name: release-fast
    help: Average it with the network that it started from, and choose its threshold
    script:
      - >-
        ${vars.release} ${vars.work}/fast/model-last ${vars.models}/fast.sentseg
        --average-with ${vars.work}/distilled.sentseg
    deps: ["${vars.work}/fast/model-last"]
    outputs: ["${vars.models}/fast.sentseg"]

  - name: evaluate
    help: Score both models on the benchmark, beside crfcut
    script:
      - >-
        ${vars.sentseg} evaluate ${vars.data}/benchmark --intervals
        -m ${vars.models}/fast.sentseg -m ${vars.models}/accurate.sentseg
    deps: ["${vars.models}/fast.sentseg", "${vars.models}/accurate.sentseg"]
    no_skip: true

  - name: package
    help: Make an installable spaCy pipeline of the fast model
    script:
      - >-
        python -m spacy assemble configs/pipeline.cfg ${vars.work}/pipeline
        --components.thai_sentseg.pretrained ${vars.models}/fast.sentseg
      - >-
        python -m spacy package ${vars.work}/pipeline ${vars.work} --name sentseg --version 0.1.0
        --build wheel --force
    deps: ["${vars.models}/fast.sentseg"]
    outputs: ["${vars.work}/th_sentseg-0.1.0/dist"]

  - name: adapt-orchid
    help: The learning curve of `sentseg adapt`, on ORCHID without the benchmark's documents
    script:
      - ${vars.sentseg} workflow orchid-samples ${vars.data}/orchid/orchid97.crp.utf.gz ${vars.work}/adapt
      - ${vars.sentseg} adapt ${vars.work}/adapt/100.jsonl -o ${vars.work}/adapt/100
      - ${vars.sentseg} adapt ${vars.work}/adapt/1000.jsonl -o ${vars.work}/adapt/1000
      - ${vars.sentseg} adapt ${vars.work}/adapt/all.jsonl -o ${vars.work}/adapt/all
      - >-
        ${vars.sentseg} evaluate ${vars.data}/benchmark/orchid.jsonl ${vars.data}/benchmark/pud.jsonl -m fast
        -m ${vars.work}/adapt/100 -m ${vars.work}/adapt/1000 -m ${vars.work}/adapt/all

  - name: ablate-fast
    help: What gold text, model labels and cross-view training each add. Run distil-fast first
    script:
      - >-
        ${vars.train_fast} ${vars.from_scratch} --training.before_update.n_batches 0
        -o ${vars.work}/ablations/gold
      - ${vars.train_fast} ${vars.from_scratch} --training.before_update.n_batches 1 -o ${vars.work}/ablations/gold-cvt
      - >-
        ${vars.train_fast} --training.max_steps ${vars.fast_steps} --training.before_update.n_batches 1
        --paths.start ${vars.work}/distilled.sentseg --paths.labels ${vars.work}/labels
        --paths.native ${vars.work}/corpus/native.jsonl -o ${vars.work}/ablations/cvt
      - ${vars.release} ${vars.work}/ablations/gold/model-last ${vars.work}/ablations/gold.sentseg
      - ${vars.release} ${vars.work}/ablations/gold-cvt/model-last ${vars.work}/ablations/gold-cvt.sentseg
      - ${vars.release} ${vars.work}/distilled.sentseg ${vars.work}/ablations/labels.sentseg
      - >-
        ${vars.release} ${vars.work}/ablations/cvt/model-last ${vars.work}/ablations/cvt.sentseg
        --average-with ${vars.work}/distilled.sentseg
      - >-
        ${vars.sentseg} evaluate ${vars.data}/benchmark --no-peers
        -m ${vars.work}/ablations/gold.sentseg -m ${vars.work}/ablations/gold-cvt.sentseg
        -m ${vars.work}/ablations/labels.sentseg -m fast -m ${vars.work}/ablations/cvt.sentseg

  - name: score
    help: Record the accuracy of the bundled models
    script:
      - ${vars.score} ${vars.data}/benchmark -o benchmarks/accuracy.json
      - ${vars.score} ${vars.data}/benchmark --remove-spaces 0.11 -o benchmarks/spaces_removed.json
      - ${vars.score} ${vars.data}/benchmark/pud.jsonl --sat-protocol -o benchmarks/pud_sat_protocol.json
      - ${vars.score} ${vars.data}/native/test.jsonl.gz -o benchmarks/native.json
      - ${vars.score} ${vars.data}/native/test.jsonl.gz --by-source -o benchmarks/native_by_kind.json
      - ${vars.score} ${vars.data}/native/test.jsonl.gz --only-unspaced -o benchmarks/native_unspaced.json
      - ${vars.score} ${vars.data}/benchmark/flores.jsonl --transcript no-spaces -o benchmarks/no_spaces.json
      - ${vars.score} ${vars.data}/benchmark/flores.jsonl --transcript spaced-words -o benchmarks/spaced_words.json

  - name: time
    help: Record the speed of each interface. Keep the machine idle
    script:
      - ${vars.sentseg} benchmark ${vars.raw} --rounds 3 --json -o benchmarks/speed.json

  - name: chart
    help: Draw the README's chart
    script:
      - ${vars.sentseg} workflow chart benchmarks/pud_sat_protocol.json benchmarks/speed.json docs/images/chart.svg

  - name: train-winnow
    help: Train thai_sentseg_winnow on ORCHID. Its scores are on the training text
    script:
      - >-
        python -m spacy train configs/winnow.cfg -o ${vars.work}/winnow
        --paths.train ${vars.data}/orchid/orchid97.crp.utf.gz --paths.dev ${vars.data}/benchmark/orchid.jsonl
    outputs: ["${vars.work}/winnow/model-last"]

  - name: train-punctuation
    help: Train punct_restorer on the TED talks
    script:
      - >-
        python -m spacy train configs/punctuation_small.cfg -o ${vars.work}/punctuation --gpu-id ${vars.gpu}
        --paths.train ${vars.iwslt_train} --paths.dev ${vars.data}/iwslt/dev2012.tsv.gz
    outputs: ["${vars.work}/punctuation/model-best"]

  - name: papers-spaces
    help: Table 1 of the 2001 paper
    script: ["${vars.papers_run} spaces"]

  - name: papers-orchid
    help: Tables 3, 6 and 7 of the 2019 paper on ORCHID, and other readings of its protocol
    script:
      - ${vars.papers_run} orchid/a orchid/b orchid/c orchid/d orchid/e orchid/f orchid/g orchid/cnn
      - ${vars.papers_run} readings

  - name: papers-cvt
    help: What cross-view training adds at each number of labelled sentences. It needs `native`
    script: ["${vars.papers_run} cvt cvt-adapt"]

  - name: papers-as-met
    help: ORCHID as users meet it
    script: ["${vars.papers_run} as-met/crf as-met/g as-met/fast"]

  - name: papers-frozen
    help: A BiLSTM over frozen XLM-R, under both of ORCHID's protocols
    script:
      - ${vars.papers_run} --xlmr ${vars.teacher_base} --states ${vars.work}/states orchid/xlmr as-met/xlmr

  - name: papers-best
    help: The same over the teacher, and the mean of the two with row (g)
    script:
      - >-
        ${vars.papers_run} --xlmr ${vars.teacher_base} --states ${vars.work}/states
        --teacher ${vars.work}/teacher.pt orchid/teacher orchid/mean

  - name: papers-iwslt-small
    help: Table 4, with the small configuration
    script: ["${vars.papers_run} iwslt/d iwslt-small"]

  - name: papers-iwslt
    help: Table 4, with the paper's configuration. It needs en_core_web_sm, and a GPU or days
    script: ["${vars.papers_run} iwslt"]

  - name: papers-report
    help: Write the figures, the tables of docs/papers.md and the plot
    script:
      - >-
        ${vars.sentseg} papers report ${vars.results} --json benchmarks/papers.json
        --page docs/papers.md --plot docs/images/ablations.svg --curves docs/images/cross_view.svg
