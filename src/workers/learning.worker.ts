import { expose } from 'comlink';
import { simd } from '../compute/cpu/simd.ts';
import { learningApi } from '../sorting/learning/api.ts';

expose(learningApi(simd));
