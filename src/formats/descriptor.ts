import * as v from 'valibot';
import type { DescriptorFile } from '../matching/learning/descriptor.ts';
import { readPacked, writePacked } from './packed.ts';
import { blob, count, text } from './value-schemas.ts';

export const descriptorSchema = v.object({
  hash: v.pipe(text, v.regex(/^[0-9a-f]{16}$/)),
  preset: v.picklist(['flukes', 'general']),
  isUpright: v.boolean(),
  pairs: count,
});

const KIND = { name: 'descriptor', version: 1, schema: v.object({ descriptor: descriptorSchema, network: blob }) };

export const writeDescriptor = (content: DescriptorFile): Promise<Blob> => writePacked(KIND, content);

export const readDescriptor = (file: Blob): Promise<DescriptorFile> => readPacked(KIND, file);
