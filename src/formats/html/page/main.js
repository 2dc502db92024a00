import { App } from './app.js';
import { readData } from './data.js';
import { listenToKeys } from './keys.js';
import { Model } from './model.js';

listenToKeys(new App(new Model(readData())));
