import { proxy, transfer } from 'comlink';
import { fetchModel } from '../embedding/model-files.ts';
import type { ModelOptions } from '../embedding/model.ts';
import type { Bytes } from '../images/bytes.ts';
import type { Header } from '../images/header.ts';
import { isolatePage } from '../images/tiff/pages.ts';
import { sizeOf } from '../math/box.ts';
import type { Machine, Source } from '../project/core/machine.ts';
import type { Batch } from '../training/trainer.ts';
import { describerPool } from './describer-pool.ts';
import { edgeSearcherPool, examinerPool } from './examiner-pool.ts';
import { imagePool, THREADS } from './image-pool.ts';
import type { LearningWorker } from './learning.worker.ts';
import { modelPool } from './model-pool.ts';
import { computeOpener } from './open-compute.ts';
import { spawn } from './spawn.ts';
import type { TrainingWorker } from './training.worker.ts';

export type MachineOptions = ModelOptions;

/** A model of more bytes than this is not copied into several workers. */
const LARGEST_SHARED_MODEL = 100e6;

const pixelsOf = ({ covers }: Source) => sizeOf(covers).width * sizeOf(covers).height;

function handedOver(batch: Batch): Batch {
  const buffers = Object.values(batch).map(({ values }) => values.buffer);
  return transfer(batch, buffers);
}

function onlyPage(bytes: Bytes, header: Header): [Bytes, Header] {
  if (!header.tiff) return [bytes, header];
  const page = isolatePage(bytes, header.tiff);
  return [page.bytes, { ...header, tiff: page.tiff }];
}

export function workerMachine({ models, forced }: MachineOptions): Machine {
  const pool = imagePool();
  return {
    compute: computeOpener(forced),
    inspect: (bytes, header, previews) =>
      pool(header.width * header.height, async (worker) => await worker.inspect(bytes, header, previews)),
    convert: (bytes, header, stretches) =>
      pool(header.width * header.height, (worker) => worker.convert(...onlyPage(bytes, header), stretches)),
    rangeOf: (bytes, header) =>
      pool(header.width * header.height, (worker) => worker.rangeOf(...onlyPage(bytes, header))),
    summariseBorder: ({ blob, width, height }) => pool(width * height, (worker) => worker.summariseBorder(blob)),
    outlineSize: ({ blob, width, height }) => pool(width * height, (worker) => worker.outlineSize(blob)),
    background: ({ blob, width, height }) => pool(width * height, (worker) => worker.background(blob)),
    prepare: ({ blob, width, height }, ...rest) => pool(width * height, (worker) => worker.prepare(blob, ...rest)),
    localFeatures: (source, ...rest) => pool(pixelsOf(source), (worker) => worker.localFeatures(source, ...rest)),
    patches: (source, ...rest) => pool(pixelsOf(source), (worker) => worker.patches(source, ...rest)),
    view: (source, ...rest) => pool(pixelsOf(source), (worker) => worker.view(source, ...rest)),
    sharpness: (source, box) => pool(pixelsOf(source), (worker) => worker.sharpness(source, box)),
    cutOut: (source, ...rest) => pool(pixelsOf(source), (worker) => worker.cutOut(source.blob, source.covers, ...rest)),
    examiners: examinerPool,
    edgeSearchers: edgeSearcherPool,
    threads: THREADS,

    async canLoad(network) {
      const url = new URL(network, models);
      if ('caches' in globalThis && (await caches.match(url))) return true;
      return fetch(url, { method: 'HEAD' }).then(
        ({ ok }) => ok,
        () => false,
      );
    },
    openTrainer() {
      const worker = spawn<LearningWorker>('learning');
      return {
        trainLayers: (lesson, onProgress) => worker.call((api) => api.trainLayers(lesson, proxy(onProgress))),
        trainFolds: (training, onProgress) => worker.call((api) => api.trainFolds(training, proxy(onProgress))),
        trainOnAll: (training, onProgress) => worker.call((api) => api.trainOnAll(training, proxy(onProgress))),
        layOut: (graph, start, seed, onProgress) =>
          worker.call((api) => api.layOut(graph, start, seed, proxy(onProgress))),
        start: (...rest) => worker.call((api) => api.start(...rest)),
        setInputs: (...rest) => worker.call((api) => api.setInputs(...rest)),
        makeWay: () => void worker.call((api) => api.makeWay()).catch(() => undefined),
        learn: (...rest) => worker.call((api) => api.learn(...rest)),
        stop: () => worker.stop(),
      };
    },
    openNetworkTrainer() {
      const worker = spawn<TrainingWorker>('training');
      return {
        async start(...rest) {
          await worker.call((api) => api.configure({ models, forced }));
          return worker.call((api) => api.start(...rest));
        },
        step: (batch, learningRate) => worker.call((api) => api.step(handedOver(batch), learningRate)),
        check: (batch) => worker.call((api) => api.check(handedOver(batch))),
        state: () => worker.call((api) => api.state()),
        encode: () => worker.call((api) => api.encode()),
        stop: () => worker.stop(),
      };
    },
    openDescriber: (network) => describerPool(network, { models, forced }),
    modelFile: (network) => fetchModel(network, models),
    openModel: (recipe, ownFile) =>
      modelPool((api) => api.open(recipe, { models, forced }, ownFile), (ownFile?.size ?? 0) > LARGEST_SHARED_MODEL),
    openNetwork: (file, check, isAlone = false) =>
      modelPool((api) => api.openNetwork(file, check, { models, forced }), isAlone),
  };
}
