// The typical sentence of each topic: embed the sentences, then cluster them around real ones.
//
//   npm install --no-save @huggingface/transformers
//   npx tsx examples/topics.ts [sentences.txt]
import { readFile, writeFile } from 'node:fs/promises';
import { pipeline } from '@huggingface/transformers';
import { kMedoids } from 'exemplars';
import { report } from 'exemplars/report';

const madeUpTickets = `
I forgot my password and cannot log in.
The password reset email never arrives.
My account is locked after too many login attempts.
How do I change the password of my account?
The login page rejects my username and password.
My parcel has not been delivered yet.
Tracking says delivered, but there is no parcel.
The courier left my package at the wrong address.
When will my package be delivered?
Delivery of my package is a week late.
My credit card was charged twice.
Please refund the extra charge on my card.
There is a charge on my card that I do not recognise.
I cancelled, but you still charged my card.
How long does a refund to my credit card take?
The app crashes as soon as I open it.
Since the update, the app freezes on my phone.
The Android app keeps crashing.
The app shows a blank screen and then closes.
Your app is very slow and often hangs.`;

const [file] = process.argv.slice(2);
const text = file ? await readFile(file, 'utf8') : madeUpTickets;
const sentences = text.split(/\r?\n/).filter((line) => line.trim());

const embed = await pipeline('feature-extraction', 'Xenova/all-MiniLM-L6-v2', { dtype: 'fp32' });
const embeddings: Float32Array[] = [];
for (let start = 0; start < sentences.length; start += 32) {
  const batch = await embed(sentences.slice(start, start + 32), { pooling: 'mean' });
  for (const { data } of batch) embeddings.push(data);
}

const topics = await kMedoids(embeddings, { k: { min: 2, max: 8 }, metric: 'cosine' });
for (const [topic, medoid] of topics.medoids.entries()) {
  console.log(`${topics.sizes[topic]} like "${sentences[medoid]}"`);
}

await writeFile('topics.html', await report(topics, embeddings, { labels: { sentences } }));
console.log('Wrote topics.html');
