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
    --weight wikipedia_iapp=1.5 --weight short=1.5 --weight blog=2.5
  paper_steps: 20000
  teacher_base: FacebookAI/xlm-roberta-base
  teacher_layers: 10
  teacher_characters: 1800000
  # The pruned teacher labels what follows. The text between the two is held out.
  student_skip: 2000000
  student_characters: 18000000
  pruned_weights: 32000000
  fast_epochs: 20
  fast_steps: 3000

workflows:
  paper: [fetch, convert, train, train-cvt, evaluate-paper]
  models:
    - fetch
    - convert
    - train-teacher
    - label
    - prune
    - distil-accurate
    - release-accurate
    - label-more
    - distil-fast
    - train-fast
    - release-fast
    - evaluate
    - package
  ablations: [ablate-fast, evaluate-ablations]

commands:
  - name: fetch
    help: Download or copy the corpora, and verify their checksums
    script:
      - ${vars.sentseg} fetch -o ${vars.data} --source '${vars.source}' --manifest ${vars.manifest}

  - name: convert
    help: Split the gold data by document, and put the raw text in a varied order
    script:
      - ${vars.sentseg} workflow prepare ${vars.data} ${vars.work}/corpus --raw ${vars.raw} ${vars.raw_weights}
    deps: ["${vars.data}", "${vars.raw}"]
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
    help: Fine-tune XLM-R on the gold data, and calibrate it
    script:
      - >-
        ${vars.sentseg} workflow teacher ${vars.work}/corpus ${vars.work}/teacher.pt
        --base ${vars.teacher_base} --layers ${vars.teacher_layers}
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
    help: Remove the heads and neurons that the teacher needs least
    script:
      - >-
        ${vars.sentseg} workflow prune ${vars.work}/corpus ${vars.work}/teacher.pt
        ${vars.work}/pruned.pt --weights ${vars.pruned_weights}
    deps: ["${vars.work}/teacher.pt"]
    outputs: ["${vars.work}/pruned.pt"]

  - name: distil-accurate
    help: Train the pruned network on the teacher's labels and the gold data
    script:
      - >-
        ${vars.sentseg} workflow distil-accurate ${vars.work}/corpus ${vars.work}/pruned.pt
        ${vars.work}/teacher-labels ${vars.work}/accurate.pt
    deps: ["${vars.work}/pruned.pt", "${vars.work}/teacher-labels"]
    outputs: ["${vars.work}/accurate.pt"]

  - name: release-accurate
    help: Quantize it and choose its threshold
    script:
      - ${vars.sentseg} workflow release ${vars.work}/corpus ${vars.work}/accurate.pt ${vars.models}/accurate.sentseg
    deps: ["${vars.work}/accurate.pt"]
    outputs: ["${vars.models}/accurate.sentseg"]

  - name: label-more
    help: Label more raw text with the pruned teacher, which is twice as fast
    script:
      - >-
        ${vars.sentseg} workflow label ${vars.work}/corpus ${vars.work}/pruned.pt ${vars.work}/labels
        --skip ${vars.student_skip} --characters ${vars.student_characters}
    deps: ["${vars.work}/pruned.pt"]
    outputs: ["${vars.work}/labels"]

  - name: distil-fast
    help: Start the paper's network from those labels and the teacher's hidden states
    script:
      - >-
        ${vars.sentseg} workflow distil-fast configs/fast.cfg ${vars.work}/pruned.pt ${vars.work}/labels
        ${vars.work}/distilled.sentseg --epochs ${vars.fast_epochs}
    deps: [configs/fast.cfg, "${vars.work}/labels"]
    outputs: ["${vars.work}/distilled.sentseg"]

  - name: train-fast
    help: Train it on gold text and model labels as people write them, with cross-view training
    script:
      - >-
        python -m spacy train configs/fast.cfg -o ${vars.work}/fast --gpu-id ${vars.gpu}
        --paths.start ${vars.work}/distilled.sentseg --paths.labels ${vars.work}/labels
        --paths.train ${vars.work}/corpus/train.jsonl --paths.short ${vars.work}/corpus/short.jsonl
        --paths.dev ${vars.work}/corpus/dev.jsonl --paths.raw ${vars.work}/corpus/raw.jsonl.gz
        --training.max_steps ${vars.fast_steps}
    deps: [configs/fast.cfg, "${vars.work}/distilled.sentseg"]
    outputs: ["${vars.work}/fast/model-last"]

  - name: release-fast
    help: Choose its threshold
    script:
      - ${vars.sentseg} workflow release ${vars.work}/corpus ${vars.work}/fast/model-last ${vars.models}/fast.sentseg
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
      - ${vars.sentseg} adapt ${vars.work}/adapt/100.jsonl --unlabelled ${vars.work}/adapt/raw.txt -o ${vars.work}/adapt/100
      - ${vars.sentseg} adapt ${vars.work}/adapt/1000.jsonl --unlabelled ${vars.work}/adapt/raw.txt -o ${vars.work}/adapt/1000
      - ${vars.sentseg} adapt ${vars.work}/adapt/all.jsonl --unlabelled ${vars.work}/adapt/raw.txt -o ${vars.work}/adapt/all
      - >-
        ${vars.sentseg} evaluate ${vars.data}/benchmark/orchid.jsonl -m fast
        -m ${vars.work}/adapt/100 -m ${vars.work}/adapt/1000 -m ${vars.work}/adapt/all
